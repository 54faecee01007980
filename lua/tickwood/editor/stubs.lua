-- Stand-ins for the game's functions in a try-out, whose answers the user picks.
local bt = require("tickwood")
local entries = require("tickwood.editor.entries")
local kinds = require("tickwood.tree.kinds")
local values = require("tickwood.files.values")

local stubs = {}

---A stub is an `action`, a `test`, a `number`, or an `effect`, whose answer nothing reads.
---@alias tickwood.editor.Role "action"|"test"|"number"|"effect"

---The first is the default. A number's answer is any number.
stubs.ANSWERS = {
  action = { "takes 1 s", "succeeds", "fails", "runs" },
  test = { "false", "true" },
  number = { "1" },
  effect = { "does nothing" },
}

---Before a name, it marks a method of the actor.
stubs.METHOD = "actor:"

local STATUSES = { succeeds = bt.SUCCESS, fails = bt.FAILURE, runs = bt.RUNNING }
local OF_KIND = { Action = "action", Coroutine = "action", Condition = "test" }
local RANK = { effect = 1, action = 2, test = 3, number = 4 }

local function note_fields(note, holder, kind)
  for _, list in ipairs({ kind.parameters, kind.option_list }) do
    for _, parameter in ipairs(list) do
      local value = holder[parameter.file_field]
      if parameter.field == "method" then
        note(type(value) == "string" and stubs.METHOD .. value, "action")
      elseif kinds.form(parameter) == "function" then
        note(value, OF_KIND[kind.name] or "effect")
      elseif kinds.form(parameter) == "operand" and parameter.type ~= "node" then
        note(values.object(value).leaf, parameter.type == "test" and "test" or "number")
      end
    end
  end
end

---Adds the names of the functions that a file uses to `roles`.
---@param roles table<string, tickwood.editor.Role>
---@param data table
function stubs.gather(roles, data)
  local function note(name, role)
    if
      type(name) == "string"
      and not name:find("^%$")
      and RANK[role] > (RANK[roles[name]] or 0)
    then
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
  end
  return function()
    return role == "number" and (tonumber(answer()) or 1) or answer() ~= "false"
  end
end

return stubs
