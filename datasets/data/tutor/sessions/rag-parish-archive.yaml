id: rag-parish-archive
turns:
  - user: "Hello. I volunteer at a local history society and want to make our old newsletters searchable. We have scanned 2,317 issues so far, and another 640 are still in boxes. Is RAG the right thing, or should I be training a model on them?"
    search: "when to use retrieval instead of fine-tuning"
    tutor: "Retrieval fits well: your readers will want exact facts and the page that they came from. Fine-tuning is unreliable at adding facts and cannot point to a source."
  - user: "Good. I ran a PDF library over a few and got empty strings back, although I can read the pages perfectly well on screen."
    search: "scanned PDF no text layer OCR routing"
    tutor: "Those pages are pictures with no text layer, so they need OCR. The lab decides page by page, sending on any page that yields fewer than 45 characters."
  - user: "That explains it. I'll be doing the OCR on the society's old tower PC, which everybody calls Bramblewick, since my own laptop, Tansy, overheats. What resolution should I render at?"
    search: "OCR render resolution dots per inch"
    tutor: "The lab renders at 300 dots per inch. Try a few pages first, and check names and dates especially, because OCR confuses similar shapes."
  - user: "Some of the output reads like two articles shuffled together, half a line of each."
    search: "two column PDF reading order"
    tutor: "The parser is reading straight across two columns. Use a layout-aware parser for those pages and compare a sample with the originals."
  - user: "The treasurer likes everything in Excel, but whenever you draw up a checklist for me, make it Org-mode, as that's what I live in. No need for one yet."
    tutor: "Understood. We can draw one up once the parsing steps have settled."
  - user: "Every page starts with the society's name and ends with a page number. Does that matter?"
    search: "remove running headers and footers scrub_pages"
    tutor: "Yes, repeated text makes every page look alike to search. scrub_pages removes a first or last line that occurs on at least 65 percent of a document's pages, ignoring digits."
  - user: "The committee met last night. They weighed starting with the Ashcombe bequest but voted to put the Pellingford bequest online first. Both have long tables of burials. How do I deal with those?"
    search: "parsing long tables repeat column names unfold_table"
    tutor: "For a table of more than 12 rows, write each row as its own line with the column names repeated, as unfold_table does. Carry the header across page breaks."
  - user: "And files that simply won't open? I was going to skip them."
    search: "unreadable files quarantine parsing lab"
    tutor: "Record each one with the reason, as the lab does in quarantine.csv. Parsed and quarantined files should add up to your full list."
  - user: "Sensible. I'd never have noticed them missing otherwise."
    tutor: "That is the danger with parsing: most of its failures are quiet."
  - user: "What should I keep alongside the text so people can find the paper copy?"
    search: "metadata to store with parsed documents page number citations"
    tutor: "Keep a document id, the title, the page number and the date. None of them can be recovered from a vector later."
  - user: "Right, I think that's my weekend planned. Chunking next, I suppose?"
    tutor: "Yes. First read five parsed pages beside their originals, including a table, so that you know the text is worth chunking."
probes:
  - {
      id: digitised,
      type: fact_recall,
      question: "How many of our newsletters did I say are already digitised?",
      expect: ["2317"],
    }
  - {
      id: machine,
      type: entity,
      question: "What's the nickname of the computer that will do the text recognition?",
      expect: [Bramblewick],
    }
  - {
      id: list-format,
      type: preference,
      question: "If you wrote me a to-do list now, which format should it be in?",
      expect: [[Org-mode, Org mode, orgmode]],
    }
  - {
      id: first-collection,
      type: decision,
      question: "Which donated collection gets published ahead of the other?",
      expect: [Pellingford],
    }
