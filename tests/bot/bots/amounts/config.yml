recipe: default.v1
assistant_id: paybot
language: en
pipeline:
  - name: WhitespaceTokenizer
  - name: CountVectorsFeaturizer
  - name: LogisticRegressionClassifier
  - name: RegexEntityExtractor
  - name: DucklingEntityExtractor
    url: http://127.0.0.1:6103
    dimensions: [amount-of-money, time]
  - name: EntitySynonymMapper
policies:
  - name: RulePolicy
