recipe: default.v1
assistant_id: energy
language: en
pipeline:
  - name: WhitespaceTokenizer
  - name: CountVectorsFeaturizer
  - name: LogisticRegressionClassifier
  - name: RegexEntityExtractor
  - name: DucklingEntityExtractor
    url: http://127.0.0.1:6103
    dimensions: [amount-of-money, time]
  - name: FallbackClassifier
    threshold: 0.2
    ambiguity_threshold: 0.01
policies:
  - name: RulePolicy
  - name: MemoizationPolicy
    max_history: 2
