recipe: default.v1
assistant_id: surgery
language: en
pipeline:
  - name: WhitespaceTokenizer
  - name: RegexFeaturizer
    case_sensitive: false
  - name: CountVectorsFeaturizer
  - name: CountVectorsFeaturizer
    analyzer: char_wb
    min_ngram: 2
    max_ngram: 4
  - name: LogisticRegressionClassifier
  - name: RegexEntityExtractor
  - name: FallbackClassifier
    threshold: 0.4
policies:
  - name: RulePolicy
