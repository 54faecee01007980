-- For testing trees: scripted leaves, and a run that advances time and asserts what happened.
-- A failed assertion raises an ordinary error, so any test framework will do.
local require = require("tickwood.base.loader").require

local Run = require("tickwood.testing.run")
local arguments = require("tickwood.base.arguments")
local blame = require("tickwood.base.blame")
local bt = require("tickwood")
local description = require("tickwood.tree.description")
local suggest = require("tickwood.base.suggest")
blame.exempt()

local testing = {}

---One answer, or a list with one for each tick of the leaf; the last repeats.
---@alias tickwood.Answers tickwood.Status|boolean|(tickwood.Status|boolean)[]

---@class tickwood.StartOptions
---@field actor? any
---@field blackboard? table|tickwood.Blackboard
---@field parent? tickwood.Blackboard
---@field seed? integer 1 by default.
---@field dt? number The time of one tick; 1 by default.
---@field replace? table<string, tickwood.Answers|tickwood.Child> Stand-ins for nodes, by name.

local ANSWERS = {
  Action = {
    [true] = true,
    [false] = true,
    success = true,
    failure = true,
    running = true,
    error = true,
  },
  Condition = { [true] = true, [false] = true, success = true, failure = true },
}
local WANTED =
  { Action = "true, false or a status other than waiting", Condition = "true or false" }

local function scripted(kind, name, answers)
  arguments.check(kind, "the name", "text", name)
  local list = {}
  for index, answer in ipairs(arguments.is_table(answers) and answers or { answers }) do
    list[index] = answer
  end
  for index = 1, math.max(1, #list) do
    if not ANSWERS[kind][list[index]] then
      local shown = arguments.show(list[index])
      blame.raise('%s "%s": answer %d must be %s, got %s', kind, name, index, WANTED[kind], shown)
    end
  end
  -- Each agent goes through the answers by itself.
  local given = setmetatable({}, { __mode = "k" })
  return bt[kind](name, function()
    local agent = bt.Self()
    given[agent] = math.min((given[agent] or 0) + 1, #list)
    return list[given[agent]]
  end)
end

---An Action that gives the answers in turn.
---@param name string
---@param answers tickwood.Answers
---@return tickwood.Node
function testing.Action(name, answers)
  return (scripted("Action", name, answers))
end

---A Condition that gives the answers in turn. It may also stand as a test.
---@param name string
---@param answers tickwood.Answers
---@return tickwood.Node
function testing.Condition(name, answers)
  return (scripted("Condition", name, answers))
end

local IS_TEST = require("tickwood.tree.kinds").tests

local function stand_in(original, name, replacement)
  local kind, node = IS_TEST[original.kind] and "Condition" or "Action", replacement
  if type(replacement) == "function" then
    node = bt[kind](replacement)
  elseif not description.is_node(replacement) then
    node = scripted(kind, name, replacement)
  end
  node = node:Name(name)
  for index, modifier in ipairs(original.modifiers) do
    table.insert(node.modifiers, index, modifier)
  end
  return node
end

-- A copy of the tree in which named nodes, also those used as tests, have been replaced.
local function with_replacements(root, replacements)
  local copies, names = {}, {}
  local visit
  local function replaced(node, name)
    names[name] = true
    return type(replacements[name]) ~= "nil" and stand_in(node, name, replacements[name]) or node
  end
  local function visit_field(list, field)
    for index, item in ipairs(list or {}) do
      if description.is_node(item[field]) then
        list[index] = {}
        for key, value in pairs(item) do
          list[index][key] = key == field and visit(value) or value
        end
      end
    end
  end
  function visit(node)
    if copies[node] then
      return copies[node]
    end
    local copy = description.copy(node)
    visit_field(copy.modifiers, "operand")
    visit_field(copy.transitions, "test")
    copy.operand = description.is_node(copy.operand) and visit(copy.operand) or copy.operand
    for index, child in ipairs(copy.children) do
      local state = node.states and not child.name and node.states[index]
      copy.children[index] = state and replaced(visit(child), state.name) or visit(child)
    end
    copies[node] = node.name and replaced(copy, node.name) or copy
    return copies[node]
  end

  local tree = visit(root)
  for name in pairs(replacements) do
    if not names[name] then
      local shown = arguments.show(name)
      blame.raise("Start: there is no node %s to replace%s", shown, suggest.hint(name, names))
    end
  end
  return tree
end

local START_OPTIONS = {
  actor = "any",
  blackboard = "board_or_values",
  parent = "board",
  seed = "seed",
  dt = "duration",
  replace = "table",
}

---Spawns a traced agent. The tree is left as it was.
---@param tree tickwood.Node
---@param options? tickwood.StartOptions
---@return tickwood.Run
function testing.Start(tree, options)
  tree = arguments.check("Start", "the tree", "node", tree)
  options = arguments.options("Start", options, START_OPTIONS)
  if options.replace then
    tree = with_replacements(tree, options.replace)
  end
  local spawning =
    { blackboard = options.blackboard, parent = options.parent, seed = options.seed or 1 }
  return Run.new(tree:Spawn(options.actor, spawning), options.dt or 1)
end

return testing
