# A stock German bot with entity roles, synonyms and two-stage fallback.
recipe: default.v1
assistant_id: bahn
language: de
pipeline:
    - name: WhitespaceTokenizer
    - name: CountVectorsFeaturizer
      analyzer: char_wb
      min_ngram: 2
      max_ngram: 4
    - name: LogisticRegressionClassifier
    - name: CRFEntityExtractor
    - name: EntitySynonymMapper
    - name: FallbackClassifier
      threshold: 0.7
policies:
    - name: RulePolicy
    - name: MemoizationPolicy
