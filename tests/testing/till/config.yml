# A bot that can be told to harm misheard callers, to show that `--compare` sees it.
recipe: default.v1
assistant_id: till
language: en
pipeline:
  - name: WhitespaceTokenizer
  - name: KeywordIntentClassifier
  - name: RegexEntityExtractor
  - name: sayagain.rasa.RepetitionDetector
policies:
  - name: RulePolicy
