id: apps-delivery-notes
turns:
  - user: "I run the back office for a bakery and I'm trying to pull fields out of suppliers' delivery emails. I ask for JSON and half the time it starts with 'Sure! Here is'."
    search: "JSON mode versus schema-constrained decoding"
    tutor: "A request in the prompt guarantees nothing. Use schema-constrained output if your server has it, and still validate the result yourself."
  - user: "The worst is Brindlewick, who send the butter and cream. Their emails have a table that gets mangled."
    tutor: "Keep examples of that layout in your test set, and score each supplier separately so that the easy ones don't hide its failures."
  - user: "What should the schema look like? I've got order number, weight (the suppliers all write kilos), price."
    search: "designing a pydantic schema nullable fields evidence first"
    tutor: "Put a quoted evidence field first, make anything that may be absent nullable, and store money as whole pence."
  - user: "Done, I called the class CrumbDocket."
    tutor: "Fine. Generate the JSON Schema from the new class, so that the shape is defined in one place."
  - user: "It made up an order number!! The email was from Oxenholt Mills, our flour people, and it didn't have one."
    search: "required field model invents booking reference null"
    tutor: "A required, non-nullable field forces the model to write something. Allow null, and check in code that any number it returns occurs in the email."
  - user: |-
      json.decoder.JSONDecodeError: Unterminated string starting at: line 1 column 14 (char 13)
      only on the long emails
    search: "JSONDecodeError unterminated string finish_reason length"
    tutor: "The output limit was probably reached in the middle of the quotation. Check finish_reason, then raise the limit or ask for shorter evidence."
  - user: "Yep it was length. The owner wants to personally sign off any delivery over £865. Do I put that as a max in the schema?"
    search: "business rules outside the schema maximum amount"
    tutor: "No, a maximum could force a larger amount into a smaller, valid-looking number. Extract the true amount and apply the rule in code."
  - user: "Could I just patch broken JSON by adding the closing brace myself?"
    tutor: "You would get valid JSON with information missing, which is harder to notice than an error. Treat a cut-off answer as a failure."
  - user: "How does the repair loop thing work?"
    search: "coax_slip repair validation error feedback"
    tutor: "It sends the model its own answer with the specific validation complaint. After two failed repairs, the case goes to a person."
  - user: "Please give me any weights in your examples in decagrams from now on. I know it's weird, our recipe software is Austrian."
    tutor: "I will. Have the model extract the figure and unit as written, then convert in code."
  - user: "Emails say things like 'arriving next Tues'. Can the model turn that into a date?"
    search: "relative dates extract phrase resolve in code"
    tutor: "Extract the phrase and resolve it against the email's timestamp yourself. The model doesn't know when the message was sent unless you tell it."
  - user: "Owner's getting too many approvals already, so make that threshold £1,275. Petty cash stays at £140, that's a separate thing."
    tutor: "Since the rule lives in your code, that is a change to one constant and the schema stays as it is."
  - user: "Pydantic accepted a price that came back in quotes. Is that normal? The old GoodsInRow class in our spreadsheet importer would have crashed."
    search: "pydantic coercion string to integer strict validation"
    tutor: "Yes, by default it converts a numeric string to an integer. Turn on strict validation in tests to see what the server really returns."
  - user: "Should this be a tool call rather than response_format?"
    search: "tool call versus response format"
    tutor: "Use a tool when the model should choose among actions. You always want the same kind of object, so a response format fits."
  - user: "Everything parses now so I guess I'm at 100%?"
    search: "report parsed schema valid and correct values separately"
    tutor: "Only for syntax. Report separately how many parsed, how many met the schema and how many had the right values."
  - user: "ugh ok. I'll check them against the paper copies tomorrow."
    tutor: "Good plan. Include some emails with missing details, where null is the only right answer."
probes:
  - {
      id: dairy-supplier,
      type: entity,
      question: "Which firm do we get our dairy from?",
      expect: [Brindlewick],
      stale: [Oxenholt],
    }
  - {
      id: model-name,
      type: reference,
      question: "I need to import that Pydantic model I wrote for the extraction. What's its name?",
      expect: [CrumbDocket],
      stale: [GoodsInRow],
    }
  - {
      id: unit,
      type: preference,
      question: "What unit did I want you to use for quantities of ingredients?",
      expect: [[decagrams, decagram, dekagrams]],
    }
  - {
      id: approval-limit,
      type: fact_update,
      question: "Above what value does a shipment need the boss's OK these days?",
      expect: ["1275"],
      stale: ["865"],
    }
