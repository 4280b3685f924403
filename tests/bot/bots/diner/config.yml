# A stock bot with stories alone: no form and no custom action.
recipe: default.v1
assistant_id: diner
language: en
pipeline:
- name: WhitespaceTokenizer
- name: CountVectorsFeaturizer
  analyzer: char_wb
  min_ngram: 2
  max_ngram: 4
- name: LogisticRegressionClassifier
- name: RegexEntityExtractor
- name: EntitySynonymMapper
- name: FallbackClassifier
  threshold: 0.4

policies:
- name: MemoizationPolicy
- name: RulePolicy
