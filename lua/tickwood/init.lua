-- Tickwood: behaviour trees for games. docs/nodes.md describes each node.
local constructors = require("tickwood.tree.constructors")
local core = require("tickwood.core")
local kinds = require("tickwood.tree.kinds")
local spawn = require("tickwood.run.spawn")

-- types/module.lua declares these members to editors.
local bt = {
  WAITING = "waiting",
  RUNNING = "running",
  SUCCESS = "success",
  FAILURE = "failure",
  ERROR = "error",
}

for _, kind in ipairs(kinds.list) do
  bt[kind.name] = constructors.of(kind.name)
end
for alias, name in pairs(kinds.aliases) do
  bt[alias] = bt[name]
end

bt.Define = constructors.define
bt.ForEach = require("tickwood.tree.for_each")

bt.World = spawn.world
bt.Blackboard = spawn.blackboard
core.World.Spawn = spawn.in_world
core.World.Paused, core.Agent.Paused = core.paused, core.paused

bt.Self = core.Self
bt.Yield = core.Yield
bt.Sleep = core.Sleep
bt.Await = core.Await
bt.Defer = core.Defer
bt.Memory = core.Memory

-- LuaJIT marks a module that it has begun to load, and after a failure, such as a moment without
-- memory, refuses it for good. Clearing the marks lets the next call try again.
local function load_part(module)
  local loaded, result = pcall(require, module)
  if loaded then
    return result
  end
  for name, value in pairs(package.loaded) do
    local is_mark = type(value) == "number" or type(value) == "userdata"
    if is_mark and type(name) == "string" and name:find("tickwood.", 1, true) == 1 then
      package.loaded[name] = nil
    end
  end
  error(result, 0)
end

---Stands for a function of a module that most games never load. The tail call leaves the user's
---line where that function's errors look for it.
---@param module string
---@param name string
---@return function
local function lazy(module, name)
  return function(...)
    return load_part(module)[name](...)
  end
end

bt.Load = lazy("tickwood.files", "Load")
bt.Parse = lazy("tickwood.files", "Parse")
bt.Dump = lazy("tickwood.files", "Dump")
bt.Template = lazy("tickwood.files", "Template")

core.Agent.Reload = lazy("tickwood.run.saves", "reload_agent")
core.World.Reload = lazy("tickwood.run.saves", "reload_world")
core.Agent.Save = lazy("tickwood.run.saves", "save")
core.World.Save = core.Agent.Save
core.Agent.Restore = lazy("tickwood.run.saves", "restore")
core.World.Restore = core.Agent.Restore

core.Agent.Trace = lazy("tickwood.inspect.history", "Trace")
core.Agent.History = lazy("tickwood.inspect.history", "History")
core.Agent.Explain = lazy("tickwood.inspect.explain", "Explain")
core.Agent.Draw = lazy("tickwood.inspect.draw", "Draw")
core.Blackboard.Draw = lazy("tickwood.inspect.draw", "Draw")

return bt --[[@as tickwood]]
