-- Tickwood: behaviour trees for games. docs/nodes.md describes each node.
local require = require("tickwood.base.loader").require

local constructors = require("tickwood.tree.constructors")
local core = require("tickwood.core")
local kinds = require("tickwood.tree.kinds")
local spawn = require("tickwood.run.spawn")

-- types/module.lua declares these members to editors.
---@type table<string, any>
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
bt.Functions = require("tickwood.tree.functions")
bt.Method = require("tickwood.tree.method")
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

---Stands for a function of a module that most games never load. The tail call leaves the user's
---line where that function's errors look for it.
---@param module string
---@param name string
---@return function
local function lazy(module, name)
  return function(...)
    return require(module)[name](...)
  end
end

bt.Load = lazy("tickwood.files", "Load")
bt.Parse = lazy("tickwood.files", "Parse")
bt.Dump = lazy("tickwood.files", "Dump")
bt.Lint = lazy("tickwood.inspect.lint", "Lint")
bt.Template = lazy("tickwood.files", "Template")

core.Agent.Reload = lazy("tickwood.run.saves", "reload_agent")
core.World.Reload = lazy("tickwood.run.saves", "reload_world")
core.Agent.Save = lazy("tickwood.run.saves", "save")
core.World.Save = core.Agent.Save
core.Agent.Restore = lazy("tickwood.run.saves", "restore")
core.World.Restore = core.Agent.Restore

local ffi = require("tickwood.base.ffi").available
if ffi then
  require("tickwood.run.quick_board")(ffi)
  -- LuaJIT leaves its compiled code for a metamethod in C, so `agent:Tick` finds its method in Lua.
  local metatable, methods = core.board_kit().agent_metatable, core.Agent
  local field = metatable.__index
  function metatable.__index(agent, name)
    if methods[name] then
      return methods[name]
    end
    return field(agent, name)
  end
end

core.generate = lazy("tickwood.compile", "generate")

core.World.Monitor = lazy("tickwood.inspect.monitor", "Monitor")
core.World.Problems = lazy("tickwood.inspect.monitor", "Problems")
core.World.Census = lazy("tickwood.inspect.monitor", "Census")

core.Agent.Trace = lazy("tickwood.inspect.history", "Trace")
core.Agent.History = lazy("tickwood.inspect.history", "History")
core.Agent.Explain = lazy("tickwood.inspect.explain", "Explain")
core.Agent.Draw = lazy("tickwood.inspect.draw", "Draw")
core.Blackboard.Draw = lazy("tickwood.inspect.draw", "Draw")

return bt --[[@as tickwood]]
