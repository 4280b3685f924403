recipe: default.v1
assistant_id: transfer
language: en
pipeline:
  - name: WhitespaceTokenizer
  - name: CountVectorsFeaturizer
    analyzer: char_wb
    min_ngram: 2
    max_ngram: 4
  - name: LogisticRegressionClassifier
  - name: RegexEntityExtractor
policies:
  - name: RulePolicy
