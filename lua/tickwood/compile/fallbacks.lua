-- Which nodes of a tree generated code leaves to the engine's walk, and why.
local core = require("tickwood.core")
local expression = require("tickwood.compile.expression")
local expressions = require("tickwood.tree.expressions")
local programs = require("tickwood.tree.programs")

---@class tickwood.Fallback
---@field path string
---@field reason string
---@field wholly boolean Every tick that comes to it; else only those that start, move or end it.

local function call_obstacle(callback, in_scope)
  if type(callback) == "table" then
    return callback.native and "it is written in C" or call_obstacle(callback.tick, in_scope)
  elseif type(callback) == "function" and in_scope then
    local info = core.host.getinfo(callback, "u")
    return (info.isvararg or info.nparams > 1) and "a function takes a Scope's blackboard" or nil
  end
end

local function test_obstacle(holder, test, in_scope)
  if type(test) == "table" and test.kind == "Check" then
    holder, test = test, test.operand
  end
  if type(test) ~= "string" then
    return call_obstacle(test, in_scope)
  end
  local syntax = expressions.parse(test)
  local place = { in_scope = in_scope, functions = holder.functions }
  local reason = syntax and syntax.sees_game and expression.obstacle(test, place)
  return reason and ("`%s`: %s"):format(test, reason) or nil
end

-- What the engine would allow of a node's tests, but Lua cannot do.
local function tests_obstacle(node, in_scope)
  local reason
  if node.is_test or node.kind == "Check" then
    reason = test_obstacle(node, node.operand, in_scope)
  end
  for _, modifier in ipairs(node.modifiers) do
    local is_compiled = modifier.is_test or modifier.kind == "Priority"
    reason = reason or is_compiled and test_obstacle(modifier, modifier.operand, in_scope) or nil
  end
  for _, transition in ipairs(node.transitions or {}) do
    reason = reason or test_obstacle(transition, transition.test, in_scope)
  end
  return reason
end

-- `at_times` is the engine's reason, if it keeps some of the node's ticks. It then calls the
-- functions of a node with children itself.
local function lua_obstacle(node, in_scope, at_times)
  local always = not (at_times and node.children[1]) and call_obstacle(node, in_scope)
    or tests_obstacle(node, in_scope)
  if always then
    return always, true
  end
  return at_times or call_obstacle(node.start, in_scope) or call_obstacle(node.stop, in_scope),
    false
end

---The fallbacks in the order of the tree, and the number of its nodes.
---@param root tickwood.Node
---@return tickwood.Fallback[], integer
return function(root)
  local program, found, scoped = programs.of(root), {}, {}
  local nodes, parents = core.outline(program)
  for number, node in ipairs(nodes) do
    local parent = parents[number]
    scoped[number] = scoped[parent] or parent > 0 and nodes[parent].kind == "Scope"
    local reason, wholly = core.obstacle(program, number)
    if not wholly then
      reason, wholly = lua_obstacle(node, scoped[number], reason)
    end
    if reason then
      found[#found + 1] = { path = core.path(program, number), reason = reason, wholly = wholly }
    end
  end
  return found, #nodes
end
