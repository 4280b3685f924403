# A stock bot with two forms, validators and stories. Tests add sayagain with `init`.
recipe: default.v1
assistant_id: hotel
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
  threshold: 0.5

policies:
- name: MemoizationPolicy
- name: RulePolicy
