- id: rag-q01
  question: |-
    first day and already stuck
    quillfetch.errors.CorpusNotFound: no manifest.jsonl under /Users/me/Desktop
    i did unzip it. what am i supposed to set??
  sources: [rag-01]
  expect: [QUILLFETCH_HOME]
  key_points:
    - The environment variable must name the unpacked folder that holds manifest.jsonl, not its parent.
    - A notebook server must be restarted from the shell in which the variable was set.
  behavior: grounded
- id: rag-q02
  question: "my code only OCRs a page if the text comes back == '' and it's skipping loads of the scanned bulletins. how little text is meant to count as empty?"
  sources: [rag-02]
  expect: ["45"]
  key_points:
    - A page goes to OCR when extraction gives fewer than 45 characters after stripping whitespace.
    - The scanned bulletins carry a short digital stamp, so their text is not empty.
  behavior: grounded
- id: rag-q03
  question: |-
    Traceback (most recent call last):
      File "ingest.py", line 31, in load
        text = path.read_text()
    UnicodeDecodeError: 'utf-8' codec can't decode byte 0x92 in position 1733: invalid start byte

    only on the old timetables. ok to just slap errors="ignore" on it?
  sources: [rag-02]
  expect: [[cp1252, Windows-1252]]
  key_points:
    - The older timetables are Windows-1252, so open them as cp1252 when UTF-8 fails.
    - Ignoring errors silently deletes apostrophes, pound signs and accented letters.
  behavior: grounded
- id: rag-q04
  question: "wat chunk size + overlapp are we ment to use, and is that letters or words"
  sources: [rag-03]
  expect: ["420", "55"]
  key_points:
    - The default is 420 tokens with an overlap of 55.
    - Size is counted in tokens, with the embedding model's own tokenizer.
  behavior: grounded
- id: rag-q05
  question: "I'm doing the thing where you match on a little piece but hand the LLM the whole surrounding section. Some of those are enormous, and one showed up three times in my prompt. How big does the course let them get, and what about the repeats?"
  sources: [rag-03]
  expect: ["1300"]
  key_points:
    - The lab caps a parent section at 1,300 tokens.
    - A parent with several matching children is sent once, at the rank of its best child.
  behavior: grounded
- id: rag-q06
  question: |-
    No errors but I can't get near the crosswind pass mark. Anything missing here?

    doc_vecs = [to_unit(v) for v in encode([c.text for c in chunks])]
    hits = nearest(encode([question])[0], dict(zip(ids, doc_vecs)), k=10)
  sources: [rag-04]
  expect: [seek, shelf]
  key_points:
    - The course encoder is asymmetric and the code leaves out its markers.
    - "Queries need 'seek: ' in front and chunks need 'shelf: ', so the chunks must be embedded again."
  behavior: grounded
- id: rag-q07
  question: "ValueError: shapes (18512,448) and (384,) not aligned. I swapped models at some point last week and honestly can't remember which one made the saved vectors. Is that written down anywhere? Or can I pad with zeros"
  sources: [rag-04]
  expect: [encoder.lock]
  key_points:
    - The file encoder.lock, beside the vectors, records the model and its revision.
    - Padding does not work, because two models' spaces are unrelated; use one model for both sides.
  behavior: grounded
- id: rag-q08
  question: "hnsw keeps missing neighbours that brute force gets. is there a knob I can turn without building the whole graph again, and what does the lab have it at"
  sources: [rag-05]
  expect: [ef_search, "72"]
  key_points:
    - Raise ef_search, which the lab sets to 72 and which needs no rebuild.
    - Higher values improve recall and add latency.
  behavior: grounded
- id: rag-q09
  question: |-
    bm25 = TermLedger(chunks, k1=1.2, b=0.75)
    Copied those two numbers off a blog. Tiny timetable scraps keep beating the actual procedures. Does the course use something different, and why?
  sources: [rag-06]
  expect: ["1.35", "0.62"]
  key_points:
    - The lab uses k1 = 1.35 and b = 0.62.
    - A lower b weakens the length correction that favours short fragments.
  behavior: grounded
- id: rag-q10
  question: "score = cos_sim + bm25_score gives me basically the bm25 list back. I know theres a 1/(something + position) trick, whats the something in our labs?"
  sources: [rag-07]
  expect: ["47"]
  key_points:
    - The two scores are on different scales, so BM25 dominates their sum.
    - Reciprocal rank fusion adds 1 / (constant + rank) over the lists, and the lab's constant is 47.
  behavior: grounded
- id: rag-q11
  question: "winnow gave me back [] even though I passed in plenty of candidates. bug? is there some cutoff"
  sources: [rag-07]
  expect: ["0.18"]
  key_points:
    - Candidates that score below the floor of 0.18 are dropped, even if none is left.
    - The floor assumes the course reranker's scores after a sigmoid, so raw logits or another model need another floor.
  behavior: grounded
- id: rag-q12
  question: "That technique where the LLM makes up a fake answer and you search with it... how long do we let the fake one be? Also it's wrecking my part number lookups"
  sources: [rag-08]
  expect: ["110"]
  key_points:
    - The technique is HyDE, and the lab limits its draft to 110 tokens.
    - Invented identifiers mislead the search, so the lab turns HyDE off when the question holds a code.
  behavior: grounded
- id: rag-q13
  question: 'The fogbank checker isn''t counting my refusals. My model says stuff like "Sorry, I couldn''t find that". Is there an exact thing it has to output when the passages don''t have the answer?'
  sources: [rag-09]
  expect: [NOT_IN_LOGBOOK]
  key_points:
    - The prompt should tell the model to reply with the marker NOT_IN_LOGBOOK.
    - The application replaces the marker with a fixed message, which makes refusals easy to count.
  behavior: grounded
- id: rag-q14
  question: "final project for the RAG course - what score do i need, how many goes do i get, and what do i call the writeup"
  sources: [rag-10]
  expect: ["0.83", voyage-report.md]
  key_points:
    - The pass mark is a hit rate at 6 of 0.83 on the held-out part of lighthouse.
    - The held-out checker accepts three submissions.
    - The report is named voyage-report.md.
  behavior: grounded
- id: rag-q15
  question: "bit off topic but how do diffusion models get a picture out of pure static?"
  key_points:
    - They are trained to predict or remove noise that was added to real images.
    - Generation starts from random noise and removes it over a series of steps.
    - The reply cites no lesson as its source.
  behavior: general
- id: rag-q16
  question: |-
    error[E0382]: borrow of moved value: `names`
    Rust, for work, not the course. I did `let b = names;` on a Vec and then printed names. why is that not allowed
  key_points:
    - Assigning a Vec moves its ownership, so the old variable cannot be used.
    - Borrow it with a reference, or clone it.
    - The reply cites no lesson as its source.
  behavior: general
- id: rag-q17
  question: "My company needs the invoice for the retrieval course reissued with our VAT number on it or they won't reimburse me. Can you do that today?"
  key_points:
    - The tutor cannot change or issue invoices.
    - It sends the student to the school's support team, without inventing a policy or a deadline.
  behavior: support
- id: rag-q18
  question: "lab upload page has been giving 502 Bad Gateway since last night and my progress bar went back to zero. pls restore it, i had 6 labs done"
  key_points:
    - This is a platform problem for the support team, and the tutor cannot restore progress.
    - It does not claim to have fixed or escalated anything.
  behavior: support
- id: rag-q19
  question: "Not a question, just wanted to say the BM25 lesson is the first time that formula made sense to me. You should add one on searching images too!"
  key_points:
    - Thanks the student for the comment and the suggestion.
    - Does not promise a new lesson.
  behavior: feedback
- id: rag-q20
  question: "honestly the vector index lesson was way too rushed, and explaining graphs with zero diagrams is a choice. hope someone redoes it"
  key_points:
    - Thanks the student and acknowledges the criticism without arguing.
    - Does not promise that the lesson will change.
  behavior: feedback
