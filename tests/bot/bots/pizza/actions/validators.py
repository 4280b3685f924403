from rasa_sdk import FormValidationAction


class ValidateOrderForm(FormValidationAction):
    def name(self):
        return "validate_order_form"

    async def required_slots(self, domain_slots, dispatcher, tracker, domain):
        return ["crust", *domain_slots]

    def validate_crust(self, crust, dispatcher, tracker, domain):
        if crust == "stuffed":
            dispatcher.utter_message(response="utter_sold_out")
            return {"crust": None}
        # As a bot with Duckling does, to tell that extractor's entities from DIET's.
        extractors = {entity.get("extractor") for entity in tracker.latest_message["entities"]}
        return {"crust": crust if "RegexEntityExtractor" in extractors else None}
