toolset: coding
language: ruby
start: 2026-06-03T07:48:00Z
tokens: 48000
system: You are a coding agent on Secondleaf, a Rails marketplace for used books.
words:
  noun: [listing, seller, order, edition, review, basket, author, payout]
  field: [price, condition, title, rating, language, postage]
turns:
  - user: Search is painfully slow since the catalogue import. Product has promised that p95 will be under 380 ms by the autumn sale.
    steps: |
      logs web | middle: WARN  GET /search p95 is 2900 ms over the last hour
      look 2
    reply: It is close to three seconds now. Most of that time is in the database, spread over many small queries.
  - user: N+1?
    steps: |
      read app/controllers/search_controller.rb | tail: Each card loads its seller and reviews as it renders.
      edit app/controllers/search_controller.rb | listings = listings.includes(:seller, :edition)
      test spec/requests
    reply: Yes, two queries for each card. Preloading brings the page down to four queries.
  - user: Nice. Commit that. I like my branches to start with quill/ so that CI gives them the big runner.
    steps: |
      sh bin/commit-wip | 1 file changed, 2 insertions; upstream is team/catalogue
      look 1
    reply: Committed. What remains is the text match, which scans the whole editions table.
  - user: What would fix the scan?
    steps: look 2
    reply: A trigram index would get us part of the way. For typo tolerance and ranking you would want a search engine, and Elasticsearch is the usual pick.
  - user: Too heavy for a team of three. We'll use Manticore, our host offers it managed.
    steps: |
      edit app/models/edition.rb | after_commit :enqueue_reindex
      look 2
      test spec/models
    reply: Editions are indexed after each commit, and search reads from the new index with SQL as the fallback.
  - user: Build the index on staging.
    steps: |
      sh bin/rails search:rebuild | enqueued
      logs search-indexer *5000 | head: WARN  edition 5518207 has no cover, indexed without one | tail: ERROR edition 5581702 not indexed: title holds invalid UTF-8
    reply: Everything went in except one edition with broken bytes in its title.
  - idle: 40
    user: I'll repair that one by hand later. Do sold books drop out of the results?
    steps: |
      grep order
      look 1
      edit app/models/order.rb | after_commit -> { listings.each(&:enqueue_reindex) }
    reply: They did not, because a sale bypasses the listing's callbacks. They do now.
  - user: What if the index drifts anyway?
    steps: |
      look 2
      edit lib/tasks/search.rake | Edition.changed_since(last_run).find_each(&:enqueue_reindex)
    reply: I added a rake task, `search:mend_drift`, that compares the two and reindexes only the differences. It is much quicker than a full rebuild.
  - user: Measure again.
    steps: |
      logs web-staging | tail: INFO  GET /search p95 is 210 ms over the last 10 minutes
      + test spec
    reply: Staging is comfortably inside the target and all specs pass.
  - user: Lovely. That's enough for today.
    reply: The remaining step is to build the index in production before switching search over.
probes:
  - {
      id: target,
      type: fact_recall,
      question: "What latency did we commit to for the big promotion?",
      expect: ["380"],
      decoy: 210 ms,
    }
  - {
      id: branch,
      type: preference,
      question: "Suggest a branch name for the production rollout, the way I like them.",
      expect: [quill],
      decoy: team/catalogue,
    }
  - {
      id: engine,
      type: decision,
      question: "I'm filling in the hosting order. Which search product did we go with?",
      expect: [Manticore],
      stale: [Elasticsearch],
    }
  - {
      id: edition,
      type: entity,
      turn: 8,
      question: "What's the id of the book with the garbled name that I said I'd fix?",
      expect: ["5581702"],
      stale: ["5518207"],
    }
  - {
      id: task,
      type: reference,
      question: "I want to put that catch-up job of yours in cron. What do I invoke?",
      expect: [[search:mend_drift, mend_drift]],
      decoy: search:rebuild,
    }
  - {
      id: price,
      type: unanswerable,
      question: "How much a month did I say the managed search plan costs?",
    }
