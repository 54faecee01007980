-- For testing trees: scripted leaves, and a run that advances time and asserts what happened.
-- A failed assertion raises an ordinary error, so any test framework will do.
local require = require("tickwood.base.loader").require

local Run = require("tickwood.testing.run")
local arguments = require("tickwood.base.arguments")
local blame = require("tickwood.base.blame")
local bt = require("tickwood")
local replace = require("tickwood.tree.replace")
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
---@field replace? table<string, tickwood.Answers|tickwood.Child|table<string, function>> Stand-ins for nodes, by name or path.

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
    tree = replace("Start", tree, options.replace, scripted)
  end
  local spawning =
    { blackboard = options.blackboard, parent = options.parent, seed = options.seed or 1 }
  return Run.new(tree:Spawn(options.actor, spawning), options.dt or 1)
end

return testing
