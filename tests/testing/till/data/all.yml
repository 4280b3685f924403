version: "3.1"
nlu:
  - {intent: pay, examples: "- pay\n- pay [fifteen](amount)\n"}
  - {intent: affirm, examples: "- yes\n- yeah\n- correct\n"}
  - {intent: deny, examples: "- no\n- nope\n- wrong\n"}
  - {lookup: amount, examples: "- fifteen\n- fifty\n- sixty\n"}
rules:
  - rule: Start
    steps: [{intent: pay}, {action: pay_form}, {active_loop: pay_form}]
  - rule: Finish
    condition: [{active_loop: pay_form}]
    steps: [{action: pay_form}, {active_loop: null}, {action: action_pay}]
