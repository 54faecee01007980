-- What may happen while a Lua state closes, or if it skips a finalizer. Each program runs in a
-- process of its own.
local program = require("support.program")
local spec = require("support.spec")

local FINALIZABLE = [[
local function at_exit(finalize)
  if not newproxy then return setmetatable({}, { __gc = finalize }) end
  local object = newproxy(true)
  getmetatable(object).__gc = finalize
  return object
end
]]

-- Lua never finalizes what is made while it closes, or collected at the C stack's limit, so those
-- few objects are bound to leak.
local function run(text)
  return program.run_text(FINALIZABLE .. text, "LSAN_OPTIONS=detect_leaks=0")
end

spec.test("a finalizer may destroy an agent while the state closes", function()
  local output = run([[
    local bt = require("tickwood")
    local agent = bt.Action({ stop = function(_, bb) bb.busy = false print("stopped") end }):Spawn()
    agent:Tick()
    NPC = at_exit(function() agent:Destroy() end)
  ]])
  spec.equal(output, "stopped\n")
end)

-- It is older than the libraries, so its finalizer comes after the ones that would unload them.
spec.test("every module is still there for the last finalizer", function()
  local calls = {
    core = "module.Memory()",
    json = "module.decode('[1]')",
    xml = "module.parse('<a/>', {})",
    terminal = "module.now()",
    editline = "module.open(false)",
    http = "module.now()",
  }
  for name, call in pairs(calls) do
    local output = run(([[
      local found, module
      LAST = at_exit(function()
        if found then pcall(function() return %s end) end
        print("survived")
      end)
      found, module = pcall(require, "tickwood.%s")
    ]]):format(call, name))
    spec.equal(output, "survived\n", name)
  end
end)

spec.test("a finalizer may build and tick a new tree while the state closes", function()
  local output = run([[
    local bt = require("tickwood")
    LAST = at_exit(function()
      local world = bt.World()
      world:Spawn(bt.Do(function(_, bb) bb:Watch("hp", print) bb.hp = "low" end))
      world:Tick()
    end)
  ]])
  spec.equal(output, "low\tnil\n")
end)

-- Lua 5.4 only warns when it cannot call a finalizer. The others raise, or have no such limit.
spec.test("a board outlives what was collected below it at the C stack's limit", function()
  if _VERSION < "Lua 5.4" then
    error(spec.CANNOT_RUN .. "needs Lua 5.4")
  end
  local output = run([[
    local bt = require("tickwood")
    local parent = bt.Blackboard({ a = {} })
    parent:Watch("a", function() print("live") end)
    local function watch(_, bb) bb:Watch("a", function() print("dead") end) end
    local function litter()
      watch(nil, bt.Blackboard(nil, parent))
      local tree = bt.Scope({ a = "a" }):Add(
        bt.Sequencer():Add(bt.Do(function(_, bb) bb.held = {} end), bt.Do(watch), bt.Idle():While("a"))
      )
      local world = bt.World({ blackboard = parent })
      for _, link in ipairs({ "parent", "blackboard" }) do
        tree:Spawn(nil, { [link] = parent }):Trace(true):Tick()
        world:Spawn(tree, nil, { [link] = parent }):Trace(true)
      end
      world:Tick()
    end
    local function collect_at_limit()
      if not pcall(collect_at_limit) then collectgarbage() end
    end
    collectgarbage("stop")
    litter()
    collect_at_limit()
    collectgarbage()
    collectgarbage()
    parent.a = {}
    parent.a = nil
  ]])
  spec.equal(output, "live\nlive\n")
end)
