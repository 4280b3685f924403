# The same bot with DIET and TED, as small as will learn it.
recipe: default.v1
assistant_id: hotel
language: en
pipeline:
- name: WhitespaceTokenizer
- name: CountVectorsFeaturizer
- name: DIETClassifier
  entity_recognition: false
  number_of_transformer_layers: 0
  epochs: 40
  learning_rate: 0.02
  constrain_similarities: true
  random_seed: 1
- name: RegexEntityExtractor
- name: EntitySynonymMapper
policies:
- name: RulePolicy
- name: TEDPolicy
  entity_recognition: false
  max_history: 3
  epochs: 80
  learning_rate: 0.002
  constrain_similarities: true
  random_seed: 1
