-- A breakpoint's condition: an expression of the agent's keys and its actor's fields.
local bt = require("tickwood")
local core = require("tickwood.core")
local printable = require("tickwood.base.printable")

---@class tickwood.debugger.Condition
---@field source string
---@field keys string[]
---@field check tickwood.Node
local Condition = {}
Condition.__index = Condition

-- The user wrote no Check, and should not hear of one.
local function reason_in(raised)
  local line = tostring(raised):match("[^\n]*")
  return printable.line(line:match("Check: (.*)") or line)
end

---Raises, in plain words, unless `source` is an expression that calls no method.
---@param source string
---@return tickwood.debugger.Condition
function Condition.new(source)
  local syntax, message = core.parse_expression(source)
  if not syntax then
    error("the condition is wrong: " .. printable.line(message), 0)
  end
  for _, call in ipairs(syntax.calls) do
    if call.type == "method" then
      error("a condition may not call a method, which could change the game; read a field", 0)
    end
  end
  local ok, check = pcall(bt.Check --[[@as function]], source)
  if not ok then
    error("the condition is wrong: " .. reason_in(check), 0)
  end
  return setmetatable({ source = source, keys = syntax.keys, check = check }, Condition)
end

-- The board that a node's own expressions read.
local function board_at(agent, node)
  local _, parents = core.outline(core.program(agent))
  local above = parents[node]
  while above > 0 and not core.scope(agent, above) do
    above = parents[above]
  end
  return above > 0 and core.scope(agent, above) or agent.blackboard
end

---Whether it holds now for a node of the agent; or false, and what went wrong.
---@param agent any
---@param node integer
---@return boolean, string?
function Condition:holds(agent, node)
  local board, values = board_at(agent, node), {}
  for _, key in ipairs(self.keys) do
    values[key] = board:Get(key)
  end
  -- An agent of its own works it out, so that the game's is left exactly as it was.
  local judge = self.check:Spawn(agent.actor, { blackboard = values, seed = 1 })
  local ok, answer = pcall(judge.Tick, judge, 0)
  judge:Destroy()
  if ok then
    return answer == "success"
  end
  return false, reason_in(answer)
end

return Condition
