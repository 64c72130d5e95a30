# Filler source code. Every statement names ~noun~, so that any of them can be a search hit.
typescript:
  path: ["src/~noun~s/~role~.ts"]
  comment: [//]
  anchor: ["const ~noun~ = await store.get(id);"]
  imports:
    [
      "import { logger } from '../logger';\nimport { store } from '../store';\nimport type { ~Noun~, ~Other~ } from '../types';",
    ]
  block:
    - "/** ~remark~ */\nexport async function ~verb~~Noun~~Field~(id: string, ~other~: ~Other~) {\n  const ~noun~ = await store.get(id);\n  ~statement~\n  ~statement~\n  return ~noun~;\n}\n"
    - "export function ~verb~~Noun~sBy~Field~(~noun~s: ~Noun~[], ~other~: ~Other~): void {\n  for (const ~noun~ of ~noun~s) {\n    ~statement~\n    ~statement~\n  }\n}\n"
    - "export interface ~Verb~~Noun~~Field~Options {\n  ~other~Id: string;\n  ~field~?: ~Noun~['~field~'];\n  include~State~: boolean;\n}\n"
  statement: |
    if (!~noun~.~field~) throw new Error('~noun~ ~field~ is ~state~');
    ~noun~.~field~ ??= ~other~.~field~;
    logger.debug({ ~noun~Id: ~noun~.id }, '~verb~ ~other~');
    store.emit('~noun~:~verb~', { id: ~noun~.id, ~field~: ~other~.~field~ });
    if (~noun~.status === '~state~') ~other~.skipped.push(~noun~.id);
    ~noun~.~other~Ids = [...new Set([...~noun~.~other~Ids, ~other~.id])];
  runner: [npx vitest run]
  pass: [" ✓ ~noun~ ~role~ > ~behaviour~ the ~other~ when ~field~ is ~state~ ~1-90~ms"]
  passed: [" Tests  ~count~ passed"]
  failed: [" Tests  1 failed | ~count~ passed"]
python:
  path: ["app/~noun~s/~role~.py"]
  comment: ["#"]
  anchor: ["~noun~ = repo.get(~noun~_id)"]
  imports:
    [
      "import logging\nfrom dataclasses import dataclass\n\nfrom app.models import ~Noun~, ~Other~\n\nlog = logging.getLogger(__name__)",
    ]
  block:
    - "def ~verb~_~noun~_~field~(repo, ~noun~_id: int, ~other~: ~Other~) -> ~Noun~:\n    \"\"\"~remark~\"\"\"\n    ~noun~ = repo.get(~noun~_id)\n    ~statement~\n    ~statement~\n    return ~noun~\n\n"
    - "def ~verb~_~noun~s_by_~field~(repo, ~other~: ~Other~):\n    for ~noun~ in repo.filter(~other~=~other~):\n        if ~noun~.is_~state~:\n            continue\n        ~statement~\n        yield ~noun~\n\n"
    - "@dataclass(frozen=True)\nclass ~Verb~~Noun~~Field~:\n    ~other~_id: int\n    ~field~: str | None = None\n    include_~state~: bool = False\n\n"
  statement: |
    ~noun~.~field~ = ~noun~.~field~ or ~other~.~field~
    log.debug("~verb~ ~noun~ %s for ~other~ %s", ~noun~.id, ~other~.id)
    repo.save(~noun~, fields=["~field~"])
    assert ~noun~.~field~ is not None, "~noun~ ~field~ is ~state~"
    ~other~.~noun~s = sorted({*~other~.~noun~s, ~noun~}, key=lambda x: x.~field~)
  runner: [pytest -v]
  pass: ["tests/test_~noun~_~role~.py::test_~behaviour~_~state~_~field~ PASSED"]
  passed: ["===== ~count~ passed in ~3-40~.~10-99~s ====="]
  failed: ["===== 1 failed, ~count~ passed in ~3-40~.~10-99~s ====="]
go:
  path: ["internal/~noun~/~role~.go"]
  comment: [//]
  anchor: ["~noun~, err := s.store.Get(ctx, id)"]
  imports: ["package ~noun~\n\nimport (\n\t\"context\"\n\t\"fmt\"\n\t\"log/slog\"\n)"]
  block:
    - "// ~remark~\nfunc (s *Service) ~Verb~~Noun~~Field~(ctx context.Context, id string, ~other~ *~Other~) error {\n\t~noun~, err := s.store.Get(ctx, id)\n\tif err != nil {\n\t\treturn fmt.Errorf(\"~verb~ ~noun~ %s: %w\", id, err)\n\t}\n\t~statement~\n\t~statement~\n\treturn s.store.Put(ctx, ~noun~)\n}\n"
    - "func (s *Service) ~verb~~Noun~sBy~Field~(all []*~Noun~, ~other~ *~Other~) {\n\ts.mu.Lock()\n\tdefer s.mu.Unlock()\n\tfor _, ~noun~ := range all {\n\t\t~statement~\n\t}\n}\n"
    - "type ~Verb~~Noun~~Field~Request struct {\n\t~Other~ID string `json:\"~other~_id\"`\n\t~Field~ string `json:\"~field~,omitempty\"`\n}\n"
  statement: |
    ~noun~.~Field~ = ~other~.~Field~
    slog.Debug("~verb~ ~noun~", "id", ~noun~.ID, "~field~", ~other~.~Field~)
    s.metrics.~Verb~Total.WithLabelValues(~noun~.~Field~, "~state~").Inc()
    ~other~.~Noun~s = append(~other~.~Noun~s, ~noun~.ID)
    delete(s.~state~, ~noun~.ID)
  runner: [go test -v]
  pass: ["--- PASS: Test~Verb~~Noun~/~behaviour~_~state~_~field~ (0.0~0-9~s)"]
  passed: [PASS]
  failed: ["FAIL\nexit status 1"]
rust:
  path: ["src/~noun~/~role~.rs"]
  comment: [//]
  anchor: ["let mut ~noun~ = store.get(id)?;"]
  imports:
    ["use crate::{Error, Id, Result, Store};\nuse crate::~other~::~Other~;\nuse tracing::debug;"]
  block:
    - "/// ~remark~\npub fn ~verb~_~noun~_~field~(store: &mut Store, id: Id, ~other~: &~Other~) -> Result<~Noun~> {\n    let mut ~noun~ = store.get(id)?;\n    ~statement~\n    ~statement~\n    Ok(~noun~)\n}\n"
    - "fn ~verb~_~noun~s_by_~field~(store: &mut Store, ~other~: &~Other~) -> Result<()> {\n    for mut ~noun~ in store.iter().filter(|it| !it.is_~state~()) {\n        ~statement~\n    }\n    Ok(())\n}\n"
    - "#[derive(Debug, Clone, PartialEq)]\npub enum ~Verb~~Noun~~Field~ {\n    ~State~,\n    From~Other~ { id: Id, ~field~: u64 },\n}\n"
  statement: |
    ~noun~.~field~ = ~noun~.~field~.max(~other~.~field~);
    debug!(id = ?~noun~.id, "~verb~ ~other~");
    ~noun~.check_~field~().map_err(|_| Error::~State~(~other~.id))?;
    store.mark_~state~(~noun~.id, ~other~.~field~)?;
    debug_assert!(~noun~.~field~ <= ~other~.~field~);
  runner: [cargo test]
  pass: ["test ~noun~::~role~::tests::~behaviour~_~state~_~field~ ... ok"]
  passed: ["test result: ok. ~count~ passed; 0 failed"]
  failed: ["test result: FAILED. ~count~ passed; 1 failed"]
java:
  path: ["src/main/java/com/example/~Noun~~Role~.java"]
  comment: [//]
  anchor: ["var ~noun~ = repository.findById(id).orElseThrow();"]
  imports:
    [
      "package com.example;\n\nimport java.util.List;\nimport java.util.Objects;\nimport org.springframework.transaction.annotation.Transactional;",
    ]
  block:
    - "  /** ~remark~ */\n  @Transactional\n  public ~Noun~ ~verb~~Noun~~Field~(long id, ~Other~ ~other~) {\n    var ~noun~ = repository.findById(id).orElseThrow();\n    ~statement~\n    ~statement~\n    return repository.save(~noun~);\n  }\n"
    - "  private void ~verb~AllBy~Field~(List<~Noun~> ~noun~s, ~Other~ ~other~) {\n    for (var ~noun~ : ~noun~s) {\n      if (~noun~.is~State~()) continue;\n      ~statement~\n    }\n  }\n"
  statement: |
    ~noun~.set~Field~(~other~.get~Field~());
    Objects.requireNonNull(~noun~.get~Field~(), "~field~ is ~state~");
    log.debug("~verb~ ~noun~ {} for {}", ~noun~.getId(), ~other~.getId());
    events.publish(new ~Noun~~State~Event(~noun~.getId()));
    ~other~.get~Noun~s().add(~noun~);
  runner: [./gradlew test --tests]
  pass: ["~Noun~~Role~Test > ~behaviour~~State~~Field~() PASSED"]
  passed: ["BUILD SUCCESSFUL in ~12-58~s"]
  failed: ["BUILD FAILED in ~12-58~s"]
ruby:
  path: ["app/services/~noun~_~role~.rb"]
  comment: ["#"]
  anchor: ["~noun~ = ~Noun~.find(id)"]
  imports: ["# frozen_string_literal: true"]
  block:
    - "# ~remark~\ndef ~verb~_~noun~_~field~(id, ~other~:)\n  ~noun~ = ~Noun~.find(id)\n  ~statement~\n  ~statement~\n  ~noun~\nend\n"
    - "def ~verb~_~state~_~noun~s(~other~)\n  ~other~.~noun~s.~state~.order(:~field~).each do |~noun~|\n    ~statement~\n  end\nend\n"
  statement: |
    ~noun~.update!(~field~: ~other~.~field~)
    raise ~State~Error, "~noun~ #{~noun~.id}" if ~noun~.~field~.blank?
    ~Verb~~Other~Job.perform_later(~noun~.id)
    Rails.logger.debug { "~verb~ ~noun~ #{~noun~.id}" }
    ~noun~.touch unless ~other~.~state~?
  runner: [bundle exec rspec -fd]
  pass: ["  ~Noun~~Role~ ~behaviour~ the ~other~ when its ~field~ is ~state~"]
  passed: ["~count~ examples, 0 failures"]
  failed: ["~count~ passed, 1 failure"]
csharp:
  path: ["src/~Noun~s/~Noun~~Role~.cs"]
  comment: [//]
  anchor: ["var ~noun~ = await _db.FindAsync<~Noun~>(id);"]
  imports: ["using Microsoft.EntityFrameworkCore;\n\nnamespace Example.~Noun~s;"]
  block:
    - "    /// <summary>~remark~</summary>\n    public async Task<~Noun~> ~Verb~~Field~Async(Guid id, ~Other~ ~other~)\n    {\n        var ~noun~ = await _db.FindAsync<~Noun~>(id);\n        ~statement~\n        ~statement~\n        await _db.SaveChangesAsync();\n        return ~noun~;\n    }\n"
    - "    public sealed record ~Verb~~Noun~~Field~(Guid ~Other~Id, string? ~Field~, bool Include~State~);\n"
  statement: |
    ~noun~.~Field~ ??= ~other~.~Field~;
    ArgumentNullException.ThrowIfNull(~noun~.~Field~);
    _logger.LogDebug("~Verb~ ~noun~ {Id}", ~noun~.Id);
    if (~noun~.Is~State~) ~other~.~Noun~s.Remove(~noun~);
    _events.Publish(new ~Noun~~State~(~noun~.Id, ~other~.Id));
  runner: [dotnet test --filter]
  pass: ["  Passed ~Noun~~Role~Tests.~Behaviour~_~State~_~Field~ [~1-90~ ms]"]
  passed: ["Passed! Failed: 0, Passed: ~count~"]
  failed: ["Failed! Failed: 1, Passed: ~count~"]
php:
  path: ["app/~Noun~/~Role~.php"]
  comment: [//]
  anchor: ["$~noun~ = ~Noun~::findOrFail($id);"]
  imports:
    [
      "<?php\n\nnamespace App\\~Noun~;\n\nuse App\\Models\\~Other~;\nuse Illuminate\\Support\\Facades\\Log;",
    ]
  block:
    - "/** ~remark~ */\nfunction ~verb~~Noun~~Field~(int $id, ~Other~ $~other~): ~Noun~\n{\n    $~noun~ = ~Noun~::findOrFail($id);\n    ~statement~\n    ~statement~\n    return $~noun~;\n}\n"
    - "function ~verb~~State~~Noun~s(~Other~ $~other~): void\n{\n    foreach ($~other~->~noun~s()->orderBy('~field~')->get() as $~noun~) {\n        ~statement~\n    }\n}\n"
  statement: |
    $~noun~->update(['~field~' => $~other~->~field~]);
    abort_if($~noun~->is~State~(), 409, '~noun~ is ~state~');
    Log::debug('~verb~ ~noun~', ['id' => $~noun~->id]);
    ~Verb~~Other~::dispatch($~noun~)->afterCommit();
    $~noun~->loadMissing('~other~s');
  runner: [php artisan test --filter]
  pass: ["  ✓ ~noun~ ~role~ ~behaviour~ ~state~ ~field~  0.0~1-9~s"]
  passed: ["  Tests: ~count~ passed"]
  failed: ["  Tests: 1 failed, ~count~ passed"]
terraform:
  path: ["modules/~noun~/~part~.tf"]
  part: [main, variables, outputs, iam, alarms, data, locals]
  comment: ["#"]
  anchor: ["locals {"]
  imports: ["locals {\n  name = \"${var.environment}-~noun~\"\n}"]
  block:
    - "module \"~noun~_~other~_~role~\" {\n  source = \"../~other~\"\n  name = \"${local.name}-~role~\"\n  ~statement~\n  tags = merge(var.tags, { component = \"~other~\" })\n}\n"
    - "variable \"~noun~_~role~_~field~\" {\n  description = \"The ~field~ of the ~noun~ ~role~. Taken from the ~other~ when null.\"\n  type = string\n  default = null\n}\n"
    - "output \"~noun~_~other~_~field~\" {\n  description = \"Read by the ~other~ ~role~.\"\n  value = module.~noun~_~other~_~role~.~field~\n}\n"
  statement: |
    ~noun~_~field~ = coalesce(var.~noun~_~field~, module.~other~.~field~)
    depends_on = [module.~noun~_~role~]
    count = var.enable_~noun~_~role~ ? 1 : 0
    ~other~_id = data.terraform_remote_state.~noun~.outputs.~other~_id
  runner: [terraform test -filter]
  pass: ['  run "~noun~_~behaviour~_~state~_~field~"... pass']
  passed: ["Success! ~count~ passed, 0 failed."]
  failed: ["Failure! ~count~ passed, 1 failed."]
sql:
  path: ["models/~layer~_~noun~s.sql"]
  layer: [staging/stg, staging/base, core/int, core/dim, marts/fct, marts/agg, marts/rpt]
  comment: [--]
  anchor: ["from {{ ref('stg_~noun~s') }}"]
  imports: ["{{ config(tags=['~noun~']) }}\n\nwith"]
  block:
    - "-- ~remark~\n~state~_~noun~s_by_~field~ as (\n    select\n        ~statement~\n        ~statement~\n        ~other~_id\n    from {{ ref('stg_~noun~s') }}\n    where status = '~state~'\n),\n"
    - "~noun~_~other~_~field~ as (\n    select\n        ~statement~\n        b.~field~\n    from {{ ref('stg_~noun~s') }} as a\n    left join {{ ref('dim_~other~s') }} as b using (~other~_id)\n),\n"
  statement: |
    coalesce(~noun~_~field~, ~other~_~field~) as ~field~,
    count(~noun~_id) over (partition by ~other~_id) as ~noun~_count,
    lag(~field~) over (partition by ~noun~_id order by loaded_at) as previous_~field~,
    ~noun~_~field~ is null as is_~state~,
  check: [not_null, unique, relationships, accepted_values]
  runner: [dbt test --select]
  pass: ["PASS ~check~_stg_~noun~s_~other~_~field~ ........ [PASS in 0.~10-99~s]"]
  passed: ["Done. PASS=~count~ WARN=0 ERROR=0"]
  failed: ["Done. PASS=~count~ WARN=0 ERROR=1"]
