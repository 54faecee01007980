-- Compiles a tree's plan to Lua. docs/compiling.md has the design, and binding/generated.c is the
-- other side of what the code is given and returns.
local Writer = require("tickwood.compile.writer")
local core = require("tickwood.core")
local dialect = require("tickwood.compile.dialect")
local steps = require("tickwood.compile.steps")
dialect.interpret(true, true)

local compile = {}

local HEAD = [[
local kit, functions, scores = ...
local progress, reads, runtime, ask, finish = kit.progress, kit.reads, kit.runtime, kit.ask, kit.finish
local is_status, small, builtins, rank = kit.is_status, kit.small, kit.builtins, kit.rank
local type, rawequal, rawget, getmetatable = kit.type, kit.rawequal, kit.rawget, kit.getmetatable]]

-- What generated code uses besides the tree's own functions. It reads no global.
local kit = core.generated_kit()
kit.type, kit.rawequal, kit.rawget, kit.getmetatable = type, rawequal, rawget, getmetatable
kit.is_status = { running = true, failure = true, error = true }
kit.builtins =
  { abs = math.abs, ceil = math.ceil, exp = math.exp, floor = math.floor, sqrt = math.sqrt }
-- Looking a value up here is an interpreter's quickest proof that it is a number.
kit.small = {}
for number = 0, dialect.is_jit and 0 or 256 do
  kit.small[number] = true
end

-- LuaJIT compiles a call through the FFI, but has to leave its code for one of the C API.
local ffi = require("tickwood.base.ffi").available
if ffi then
  local signature, marks =
    ffi.typeof("int32_t (*)(void *, int32_t, int32_t)"), ffi.typeof("int32_t *")
  kit.ask, kit.finish =
    ffi.cast(signature, kit.ask_address), ffi.cast(signature, kit.finish_address)
  kit.rank = kit.ask
  core.point_at_marks = function(address)
    return ffi.cast(marks, address) - 1
  end
end

local LOOP = {
  member = "i",
  board = "boards[i]",
  state = "states[i]",
  finish = dialect.has_goto and "if marks[i] ~= %s then at = %s goto changed end goto done"
    or "at = marks[i] ~= %s and %s",
  head = [[
return function(first, last, dt, marks, actors, boards, states)
local progress, small = progress, small
for i = first, last do
local at, actor = marks[i], actors[i]
if at == 0 then return i end
progress[2] = i]],
  tail = ([[
%s local mark = finish(runtime, i, at)
if mark < 0 then return i, at end
%s end %s
end end]]):format(
    dialect.has_goto and "::changed:: do" or "if at then",
    ffi and "" or "marks[i] = mark",
    dialect.has_goto and "::done::" or ""
  ),
}

-- A tick that has come to its finish returns only its position, below 0.
local ALONE = {
  member = "1",
  board = "board",
  state = "state",
  finish = "do return -1 - (%s) end",
  head = "return function(at, actor, dt, board, state) local progress = progress",
  tail = "end",
}

local FORMS = { loop = LOOP, alone = ALONE }

local function build(form, list, takes, entries, uses, scores)
  local writer = Writer.new()
  writer.uses = uses
  steps.write(writer, form, list, takes, entries)
  local parts = { HEAD, table.concat(writer.upvalues, "\n"), form.head }
  parts[4], parts[5] = table.concat(writer.lines, "\n"), form.tail
  local source = table.concat(parts, "\n")
  return assert(load(source, kit.chunk_name, "t", {}))(kit, writer.functions, scores), source
end

local ASKS = { ask = true, rank = true }

-- By step: whether code can take it, and the most calls on a way from it to a finish, or nil.
local function judge_steps(list)
  local takes, calls = {}, {}
  for number, step in ipairs(list) do
    takes[number] = steps.can_take(step)
    calls[number] = step.type == "finish" and 0 or nil
    for _, following in ipairs(takes[number] and step.next or {}) do
      local through = calls[following] and calls[following] + (ASKS[step.type] and 0 or 1)
      calls[number] = through and math.max(through, calls[number] or 0) or calls[number]
    end
  end
  return takes, calls
end

local function mostly_true(flags)
  local lead = 0
  for _, flag in pairs(flags) do
    lead = lead + (flag and 1 or -1)
  end
  return lead >= 0
end

-- A leaf whose failure leads to an ask is an action among checks, and will seldom fail.
local function makes_one_call(list, calls, number)
  local step = list[number]
  if step.type == "tick" and step.next[3] and list[step.next[1]].type == "ask" then
    return (calls[step.next[3]] or 0) == 0
  end
  return calls[number] < 2 and step.type ~= "expression"
end

---Makes the code for a program's plan as it now stands, and hands it to the binding. After an error
---the binding asks for none again.
---@param program table
---@return string? source That of the last function made, if any was.
function compile.generate(program)
  assert(ffi or not dialect.is_jit, "without its compiler and FFI, LuaJIT is quicker at the walk")
  local list, all_entries, wanted, scores = core.grow_plan(program)
  if not list then
    return nil
  end
  scores = ffi and ffi.cast("double *", scores) or kit.reads
  local takes, calls = judge_steps(list)
  program.code = program.code or { entries = {}, uses = {}, counts = {} }
  local code, entries, source = program.code, {}, nil
  for number, entry in ipairs(all_entries) do
    -- Scores that the engine works out itself need no ranking until a key changes.
    local least = list[entry.step].type == "rank" and 2 or 1
    if entry.repays and (calls[entry.step] or 0) >= least then
      entries[#entries + 1] = entry
      -- For one agent and one function, going through generated code only adds a call.
      code.entries[number] = not makes_one_call(list, calls, entry.step)
    end
  end
  -- An interpreter gains less from one call in a row than it loses on each change of branch.
  if not (dialect.is_jit or next(code.counts) or mostly_true(code.entries)) then
    code.entries, entries = {}, {}
  end
  -- A function that has every entry stays, and so does what LuaJIT has made of it.
  for name, form in pairs(FORMS) do
    if entries[1] and wanted[name] and code.counts[name] ~= #entries then
      code[name], source = build(form, list, takes, entries, code.uses, scores)
      code.counts[name] = #entries
    end
  end
  local uses = code.uses
  core.adopt_code(
    program,
    code.entries,
    code.loop,
    code.alone,
    uses.boards,
    uses.states,
    uses.reads
  )
  return source
end

return compile
