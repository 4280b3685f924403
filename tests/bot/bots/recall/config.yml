recipe: default.v1
assistant_id: recallbot
language: en
pipeline:
  - name: WhitespaceTokenizer
  - name: CountVectorsFeaturizer
  - name: LogisticRegressionClassifier
  - name: RegexEntityExtractor
  - name: EntitySynonymMapper
policies:
  - name: RulePolicy
