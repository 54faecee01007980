-- Writes a plan's steps as the body of a tick. It knows nothing of what any node means: a step is
-- a call, and the engine has said which step follows each answer.
--
-- Before each call the code stores its position in progress[1], so that the engine can tell where
-- it is if the call raises, or looks at its agent.
local Writer = require("tickwood.compile.writer")
local dialect = require("tickwood.compile.dialect")
local expression = require("tickwood.compile.expression")
dialect.interpret(true, true)

---A tw_step. Steps count from 1, and each comes after those that it leads to.
---@class tickwood.Step
---@field type "finish"|"hand back"|"ask"|"rank"|"score"|"test"|"expression"|"tick"|"start"|"stop"
---@field next integer[] By answer: no, yes, running.
---@field offsets integer[]
---@field call? function Nil if it is written in C.
---@field arity integer
---@field source? string
---@field functions? table<string, function> Those that its expression calls.
---@field slot integer Where a score goes.
---@field outcome? string
---@field has_state boolean
---@field in_scope boolean

---@class tickwood.Entry
---@field step integer
---@field position integer
---@field repays boolean

---What differs between a world's loop and the tick of one agent, as source.
---@class tickwood.Form
---@field member string
---@field board string
---@field state string
---@field finish string A format, for the position twice.

---A form at one step.
---@class tickwood.CodePlace
---@field position string
---@field stop string What to return in order to hand the tick back here.
---@field board string

local steps = {}

local NO, YES, RUNNING = 1, 2, 3

-- A step that would lie deeper than this begins a block of its own.
local DEEPEST = 30

-- An interpreter pays for each sum and jump. So if the likely ways have no more steps than this
-- between them, each is written out by itself, and its positions are constants.
local MOST_UNFOLDED = 400

---Whether generated code can take a step. At any other it hands the tick back.
---@param step tickwood.Step
---@return boolean
function steps.can_take(step)
  if step.source then
    return not expression.obstacle(step.source, step)
  elseif step.type == "finish" or step.type == "ask" or step.type == "rank" then
    return true
  end
  return Writer.can_call(step.call) and not (step.in_scope and step.arity > 1)
end

---@class tickwood.Body
---@field writer tickwood.Writer
---@field form tickwood.Form
---@field steps tickwood.Step[]
---@field takes boolean[] By step.
---@field shared table<integer, boolean> The steps that several ways lead to.
---@field apart table<integer, boolean> Those that have blocks of their own.
---@field unfolds boolean
local Body = {}
Body.__index = Body

-- A position is a constant until the code passes a block that several ways lead to. From there on
-- it is the local `at` plus a constant.
local function position_source(relative, offset)
  return relative and (offset == 0 and "at" or ("at + %d"):format(offset)) or ("%d"):format(offset)
end

function Body:arguments(step, place)
  local given = { "actor", "bb", step.outcome and Writer.quote(step.outcome) or "dt", "nil" }
  if step.arity > 1 then
    -- An agent gets its Blackboard when a call from the engine first needs it.
    self.writer.uses.boards = true
    self.writer:line("local bb = %s if not bb then return %s end", place.board, place.stop)
  end
  if step.arity > 3 and step.has_state then
    self.writer.uses.states = true
    given[4] = self.form.state
  end
  return table.concat(given, ", ", 1, step.arity)
end

-- Each of these writes a step's statements, and returns its branches: {condition, answer}. A result
-- that suits none of them is handed back, to be judged as always.
local write = {}

function write.ask(self, _, place, number)
  self.writer:line("local r = ask(runtime, %s, %d)", self.form.member, number - 1)
  return { { "r == 0", NO }, { "r == 1", YES } }, place.stop
end

function write.rank(self, _, place, number)
  self.writer:line("local r = rank(runtime, %s, %d)", self.form.member, number - 1)
  return { { "r == 0", NO } }, place.stop
end

function write.score(self, step, place)
  local writer = self.writer
  if step.source then
    writer:line("progress[1] = %s", place.position)
    writer:line("scores[%d] = %s", step.slot, expression.write(writer, step, place))
    return { { nil, NO } }
  end
  local call = ("%s(%s)"):format(writer:callee(step.call), self:arguments(step, place))
  writer:line("progress[1] = %s local r = %s", place.position, call)
  writer:line("if not r then r = 0 / 0")
  writer:line("elseif %s then return %s, 1, r end", dialect.is_no_score("r"), place.stop)
  writer:line("scores[%d] = r", step.slot)
  return { { nil, NO } }
end

function write.expression(self, step, place)
  self.writer:line("progress[1] = %s", place.position)
  return { { expression.write(self.writer, step, place), YES }, { nil, NO } }
end

function write.call(self, step, place, _)
  local writer, is = self.writer, dialect.is
  local call = ("%s(%s)"):format(writer:callee(step.call), self:arguments(step, place))
  local ignores_result = #step.next == 1 and step.type ~= "start"
  writer:line(
    "progress[1] = %s %s%s",
    place.position,
    ignores_result and "; " or "local r = ",
    call
  )
  local otherwise = place.stop .. ", 1, r"
  if ignores_result then
    return { { nil, NO } }
  elseif step.type == "start" then
    return { { is("r", "nil"), NO } }, otherwise
  elseif #step.next == 2 then
    return {
      { "not r", NO },
      { is("r", "true") .. " or not is_status[r]", YES },
    },
      otherwise
  end
  return {
    { is("r", '"running"'), RUNNING },
    { is("r", "true") .. " or " .. is("r", '"success"'), YES },
    { is("r", "false") .. " or " .. is("r", '"failure"'), NO },
  },
    otherwise
end

-- An Action seldom fails.
local function is_likely(step, answer)
  return answer ~= NO or #step.next < RUNNING
end

function Body:step(number, relative, offset)
  local writer, step, form = self.writer, self.steps[number], self.form
  local position, depth = position_source(relative, offset), writer.depth
  local place = { position = position, stop = form.member .. ", " .. position, board = form.board }
  if step.type == "finish" then
    writer:line(form.finish, position, position)
    return
  elseif not self.takes[number] then
    writer:line("do return %s end", place.stop)
    return
  end
  writer.depth = depth + 2
  local branches, otherwise = (write[step.type] or write.call)(self, step, place, number)
  for index, branch in ipairs(branches) do
    local condition, answer = branch[1], branch[2]
    if condition then
      writer:line("%s %s then", index == 1 and "if" or "elseif", condition)
    else
      writer:line(index == 1 and "do" or "else")
    end
    local unfolds = self.unfolds and not relative and is_likely(step, answer)
    self:go_to(step.next[answer], relative, offset + step.offsets[answer], unfolds)
  end
  writer:line(otherwise and "else return %s end" or "end", otherwise)
  writer.depth = depth
end

function Body:go_to(number, relative, offset, unfolds)
  local writer = self.writer
  local is_end = not self.takes[number] or self.steps[number].type == "finish"
  if is_end or (unfolds or not self.shared[number]) and writer.depth < DEEPEST then
    self:step(number, relative, offset)
    return
  end
  self.apart[number], self.shared[number] = true, true
  local jump = dialect.has_goto and "at = %s goto step%d" or "at = %s to = %d"
  writer:line(jump, position_source(relative, offset), number)
end

-- The mark in `at` lies in the positions of one of the entries.
function Body:choose_entry(entries, first, last)
  if first == last then
    self:go_to(entries[first].step, false, entries[first].position, self.unfolds)
    return
  end
  local middle = math.floor((first + last + 1) / 2)
  self.writer.depth = self.writer.depth + 1
  self.writer:line("if at < %d then", entries[middle].position)
  self:choose_entry(entries, first, middle - 1)
  self.writer:line("else")
  self:choose_entry(entries, middle, last)
  self.writer:line("end")
  self.writer.depth = self.writer.depth - 1
end

local function shared_steps(list, takes, entries)
  local reached, shared = {}, {}
  local function reach(number)
    shared[number], reached[number] = reached[number], true
  end
  for _, entry in ipairs(entries) do
    reach(entry.step)
  end
  for number = #list, 1, -1 do
    for _, following in ipairs(reached[number] and takes[number] and list[number].next or {}) do
      reach(following)
    end
  end
  return shared
end

local function unfolded_size(list, takes, entries)
  local sizes, total = {}, 0
  for number, step in ipairs(list) do
    sizes[number] = 1
    for answer, following in ipairs(takes[number] and step.next or {}) do
      sizes[number] = sizes[number] + (is_likely(step, answer) and sizes[following] or 0)
    end
  end
  for _, entry in ipairs(entries) do
    total = total + sizes[entry.step]
  end
  return total
end

---Writes the tick that begins with the mark in the local `at`. Without `goto` it falls through to
---the end of what is written here; with it, the form's finish must jump.
---@param writer tickwood.Writer
---@param form tickwood.Form
---@param list tickwood.Step[]
---@param takes boolean[]
---@param entries tickwood.Entry[]
function steps.write(writer, form, list, takes, entries)
  local apart = {}
  local body = { writer = writer, form = form, steps = list, takes = takes, apart = apart }
  body.shared = shared_steps(list, takes, entries)
  body.unfolds = not dialect.is_jit and unfolded_size(list, takes, entries) <= MOST_UNFOLDED
  setmetatable(body, Body)
  writer:line(dialect.has_goto and "do" or "local to do")
  body:choose_entry(entries, 1, #entries)
  writer:line("end")
  for number = #list, 1, -1 do
    if apart[number] then
      writer:line(dialect.has_goto and "::step%d:: do" or "if to == %d then", number)
      body:step(number, true, 0)
      writer:line("end")
    end
  end
end

return steps
