# The tools of a coding agent, and the filler that is the same in every language.
guidance: |-
  Read the code before you change it, and keep each change as small as the task allows. Follow the conventions of the files around you. Run the tests that cover a change before you call it done, and say so plainly when they fail. Make independent calls in parallel.

  Do not push, deploy or delete data unless the user asks. Never print secrets. Keep replies short: what you found, what you changed, and what is still open. If you do not know something, say so.
tools:
  read_file:
    description: Returns the text of a file in the repository.
    parameters: { path: The path from the repository root. }
  search:
    description: Searches the repository, ignoring case, and returns matching lines with their files.
    parameters: { pattern: A regular expression. }
  insert_code:
    description: Inserts text after the line that matches an anchor, and returns the diff.
    parameters: { path: The file to change., anchor: An existing line., text: The text to insert. }
  run_command:
    description: Runs a shell command in the repository root and returns its output.
    parameters: { command: The command line. }
  fetch_logs:
    description: Returns the last hour of logs from a service or job.
    parameters: { source: The name of the service or job. }
actions:
  read:
    {
      tool: read_file,
      args: { path: ~target~ },
      open: "~imports~\n",
      body: ~block~,
      line: "~comment~ ~text~",
      weight: 1.2,
      charsPerToken: 4.2,
    }
  config:
    { tool: read_file, args: { path: ~target~ }, body: ~setting~, weight: 0.4, charsPerToken: 3.3 }
  doc:
    {
      tool: read_file,
      args: { path: ~target~ },
      body: "## ~heading~\n\n~prose~ ~advice~\n",
      line: "~text~\n",
      weight: 0.8,
      charsPerToken: 4.8,
    }
  grep:
    {
      tool: search,
      args: { pattern: ~target~ },
      body: "~path~:~8-420~: ~statement~",
      weight: 0.5,
      charsPerToken: 3.8,
    }
  edit:
    tool: insert_code
    args: { path: ~target~, anchor: ~anchor~, text: ~text~ }
    open: "--- a/~target~\n+++ b/~target~\n@@ ~anchor~ @@"
    line: +    ~text~
  sh: { tool: run_command, args: { command: ~target~ } }
  test:
    {
      tool: run_command,
      args: { command: ~runner~ ~target~ },
      body: ~pass~,
      close: "\n~passed~",
      weight: 0.6,
      charsPerToken: 3.6,
    }
  fail:
    {
      tool: run_command,
      args: { command: ~runner~ ~target~ },
      body: ~pass~,
      close: "\n~failed~",
      weight: 0.8,
      charsPerToken: 3.6,
    }
  commits:
    {
      tool: run_command,
      args: { command: git log --oneline ~target~ },
      body: ~hex~ ~commit~,
      weight: 0.25,
      charsPerToken: 3.4,
    }
  diff:
    tool: run_command
    args: { command: git diff ~target~ }
    body: "--- a/~path~\n+++ b/~path~\n@@ -~10-300~,3 +~10-300~,4 @@\n     ~statement~\n-    ~statement~\n+    ~statement~\n+    ~statement~\n     ~statement~"
    weight: 1
    charsPerToken: 3.8
  logs:
    {
      tool: fetch_logs,
      args: { source: ~target~ },
      body: ~time~ ~event~,
      line: ~time~ ~text~,
      weight: 1.6,
      charsPerToken: 2.6,
      hours: 1,
    }
rules:
  browse:
    [read ~source~, read ~source~, read ~source~, read ~source~, grep ~noun~, commits -- ~source~]
  source: [~path~]
  opener:
    [
      Let me look at the code first.,
      I'll check how this works today.,
      Starting with the relevant files.,
      On it.,
      Let me see what is there.,
    ]
  aside:
    [
      That narrows it down.,
      One more thing to check.,
      I want to see the rest before going on.,
      Following that up.,
      Next step.,
    ]
  verb:
    [
      load,
      resolve,
      validate,
      merge,
      refresh,
      archive,
      build,
      normalize,
      sync,
      apply,
      find,
      update,
      publish,
      restore,
      compare,
      prepare,
    ]
  role: [service, store, handler, mapper, policy, client, validator, worker]
  state: [missing, empty, expired, duplicated, locked, pending, archived, unchanged, invalid]
  behaviour: [rejects, skips, keeps, reports, accepts, reloads, flags]
  remark: |
    Callers rely on the ~noun~ order, so sort before returning.
    The ~field~ can be ~state~ on rows that predate the ~other~ table.
    Safe to call twice for the same ~noun~.
    Returns early when the ~other~ is ~state~.
    Keep in step with the ~other~ ~role~.
    A ~state~ ~field~ is left for the caller to handle.
  setting:
    - "~noun~_~role~:\n  enabled: true\n  page_size: ~20-500~\n  sort_by: ~field~"
    - "~verb~_~noun~:\n  queue: ~other~-~role~\n  concurrency: ~2-16~"
    - "# ~remark~\n~noun~_~field~_cache_ttl: ~30-900~"
    - "~noun~_~field~_metrics:\n  sample_rate: 0.~1-9~\n  labels: [~other~, ~field~]"
  heading:
    [
      How to ~verb~ the ~noun~ ~field~,
      ~Noun~ and ~other~,
      When the ~field~ is ~state~,
      The ~noun~ ~role~,
    ]
  prose: |
    The ~noun~ ~role~ owns the ~field~, and everything else reads it through the ~other~ ~role~.
    Each ~noun~ belongs to one ~other~. If its ~field~ is ~state~, the ~role~ ~behaviour~ it and moves on.
    We used to ~verb~ every ~noun~ inline, which made the ~other~ path hard to test.
    Changes to the ~field~ are recorded with the ~other~ that caused them.
  advice: |
    Add a test for the ~state~ case before you touch this.
    See `~path~` for an example.
    The background is in PR ~1100-4900~.
    Do not ~verb~ the ~other~ by hand; the ~role~ will overwrite it.
  commit: |
    Handle ~state~ ~field~ in ~noun~ ~role~ (#~1100-4900~)
    ~Verb~ ~other~ before ~noun~ is saved
    Add tests for ~noun~ ~field~
    Split ~noun~ ~role~ from ~other~ ~role~ (#~1100-4900~)
    Remove unused ~noun~ ~field~ helper
  event: |
    INFO  ~noun~.~role~ ~verb~ ok id=~hex~ took=~2-480~ms
    INFO  ~noun~.~role~ ~verb~ finished count=~1-900~ trace=~hex~
    DEBUG ~noun~.~role~ cache hit key=~other~:~10000-99999~
    DEBUG ~noun~.~role~ ~field~ is ~state~, skipping ~other~ ~hex~
    INFO  ~noun~.~role~ queued ~verb~_~other~ depth=~0-60~
    WARN  ~noun~.~role~ slow ~verb~ on ~other~ took=~500-2400~ms trace=~hex~
