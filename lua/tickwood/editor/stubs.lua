-- Stand-ins for the game's functions in a try-out, whose answers the user picks.
local bt = require("tickwood")
local entries = require("tickwood.editor.entries")
local kinds = require("tickwood.tree.kinds")
local literal = require("tickwood.debugger.literal")
local values = require("tickwood.files.values")

local stubs = {}

---A stub is an `action`, an Async's `request`, a `test`, a Hold's `claim`, or an `effect`, whose
---answer nothing reads. A `number`, a `list` and a `choice` of tree answer any literal.
---@alias tickwood.editor.Role "action"|"request"|"test"|"claim"|"effect"|"number"|"list"|"choice"

---The first is the default.
stubs.ANSWERS = {
  action = { "takes 1 s", "succeeds", "fails", "runs" },
  request = { "succeeds", "fails", "runs" },
  test = { "false", "true" },
  claim = { "true", "false" },
  effect = { "does nothing" },
  number = { "1" },
  list = { "{}" },
  choice = { "nil" },
}

stubs.TYPED = values.set("number list choice")

---Before a name, it marks a method of the actor.
stubs.METHOD = "actor:"

local STATUSES = { succeeds = bt.SUCCESS, fails = bt.FAILURE, runs = bt.RUNNING }
local OF_KIND = { Action = "action", Coroutine = "action", Condition = "test", Async = "request" }
local OF_OPERAND = { test = "test", which = "choice", list = "list" }
-- Any other stub is a plain function, which can play these too if a name has several roles.
local RANK = { effect = 1, action = 2 }

local function note_fields(note, holder, kind)
  for _, list in ipairs({ kind.parameters, kind.option_list }) do
    for _, parameter in ipairs(list) do
      local value = holder[parameter.file_field]
      if parameter.field == "method" then
        note(type(value) == "string" and stubs.METHOD .. value, "action")
      elseif kinds.form(parameter) == "function" then
        note(value, OF_KIND[kind.name] or parameter.name == "acquire" and "claim" or "effect")
      elseif kinds.form(parameter) == "operand" then
        note(values.object(value).leaf, OF_OPERAND[parameter.type] or "number")
      end
    end
  end
end

---Adds the names of the functions that a file uses to `roles`.
---@param roles table<string, tickwood.editor.Role>
---@param data table
function stubs.gather(roles, data)
  local function note(name, role)
    local outranks = not roles[name] or (RANK[role] or math.huge) > (RANK[roles[name]] or math.huge)
    if type(name) == "string" and not name:find("^%$") and outranks then
      roles[name] = role
    end
  end
  entries.walk_all(data, function(step)
    local entry = type(step.entry) == "string" and { leaf = step.entry }
      or values.object(step.entry)
    if entries.kind(entry) then
      note_fields(note, entry, entries.kind(entry))
    elseif not (entry.children or entry.child) then
      note(entry.leaf, "action")
    end
    for _, modifier in ipairs(kinds.modifier_list) do
      note_fields(note, entry, modifier)
      for _, listed in ipairs(entries.list(entry.modifiers)) do
        note_fields(note, values.object(listed), modifier)
      end
    end
    for _, transition in ipairs(entries.list(entry.transitions)) do
      note(values.object(values.object(transition).when).leaf, "test")
    end
  end)
end

---One use of an action's stub.
---@param answer fun(): string
---@return function tick
---@return function start
function stubs.action(answer)
  local elapsed = 0
  return function(_, _, dt)
    -- The tick that starts it brings time that passed before.
    local done = elapsed >= 1 - 1e-9
    elapsed = done and 0 or elapsed + dt
    return STATUSES[answer()] or done and bt.SUCCESS or bt.RUNNING
  end, function()
    elapsed = 0
  end
end

---What to bind a name to.
---@param role tickwood.editor.Role
---@param answer fun(): string
---@return any
function stubs.make(role, answer)
  if role == "action" then
    return bt.Template(function(_, children)
      local tick, start = stubs.action(answer)
      return children[1] and bt.Sequencer():Add(children)
        or bt.Action({ start = start, tick = tick })
    end)
  elseif role == "request" then
    return function(_, _, done)
      if answer() ~= "runs" then
        done(answer() == "succeeds", true)
      end
    end
  end
  return function()
    return role == "effect" or (literal.parse(answer()))
  end
end

return stubs
