# A stock bot whose form has a list slot, adds a slot as it runs, and reads back others.
recipe: default.v1
assistant_id: pizza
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
