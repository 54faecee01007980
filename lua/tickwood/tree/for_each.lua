-- ForEach, written as a user would write a node of their own.
local arguments = require("tickwood.base.arguments")
local constructors = require("tickwood.tree.constructors")
require("tickwood.base.blame").exempt()

local OPTIONS = { resume_after_halt = "boolean" }

-- The caller may go on to change its table of options.
local function with_own_options(list_key, item_key, options)
  return { list_key, item_key, options and arguments.options("ForEach", options, OPTIONS) }
end

local ForEach = constructors.custom("ForEach", {
  children = "one",

  check = function(list_key, item_key, options, extra)
    if type(list_key) ~= "string" or type(item_key) ~= "string" or type(extra) ~= "nil" then
      return 'it takes two blackboard keys, as in bt.ForEach("posts", "post")'
    end
    arguments.options("ForEach", options, OPTIONS)
  end,

  start = function(node)
    node.state = node.memory or 1
  end,

  stop = function(node, _, _, outcome)
    local options = node.args[3]
    node.memory = outcome == "halted" and options and options.resume_after_halt and node.state
      or nil
  end,

  -- With a resume hook, a restored run keeps its place in the list.
  resume = function() end,

  tick = function(node, _, bb)
    local list_key, item_key = node.args[1], node.args[2]
    local list = bb:Get(list_key)
    if type(list) ~= "table" then
      error(('the key "%s" must hold a list, got %s'):format(list_key, type(list)), 0)
    end
    if node:Status(1) ~= "running" then
      if type(list[node.state]) == "nil" then
        return "success"
      end
      bb:Set(item_key, list[node.state])
    end
    local status = node:Tick(1)
    if status ~= "success" then
      return status
    end
    node.state = node.state + 1
    return type(list[node.state]) == "nil" and "success" or "running"
  end,
}, with_own_options)

-- Declared keys and bt.Lint cannot see into the hooks, so they are told.
return constructors.callable("ForEach", function(...)
  local node = ForEach(...)
  node.reads, node.writes = { node.args[1] }, { node.args[2] }
  return node
end)
