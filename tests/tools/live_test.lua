local shell = require("tools.shell")
local spec = require("support.spec")

local CTRL_C = "\3"

local function idling(name)
  return ('return require("tickwood").Idle():Name(%q)'):format(name)
end

local function interrupt(terminal)
  terminal:type(CTRL_C)
  local code, rest = terminal:finish()
  spec.equal(code, 130)
  return rest
end

shell.test("watch reloads a file saved in place, by a rename, or after a delete", function(folder)
  folder:write("t.lua", idling("one"))
  local terminal = folder:terminal("tickwood run t.lua --watch --dt 0.02")
  terminal:expect("running one")
  folder:write("t.lua", idling("two"))
  spec.contains(terminal:expect("running two"), "reloaded t.lua")
  folder:write("draft", idling("six"))
  folder:run("mv draft t.lua")
  terminal:expect("running six")
  folder:run("rm t.lua")
  terminal:expect("The old tree runs on")
  folder:write("t.lua", idling("ten"))
  terminal:expect("running ten")
  interrupt(terminal)
end)

shell.test("after a broken edit the old tree runs on, and keeps its blackboard", function(folder)
  local counter =
    'return require("tickwood").Do(function(_, bb) bb.n = bb.n + 1; print("%s", bb.n > 2) end)'
  folder:write("t.lua", counter:format("old"))
  local terminal = folder:terminal("tickwood run t.lua --watch --dt 0.02 --set n=0")
  terminal:expect("old\ttrue")
  for _, broken in ipairs({ "return (", 'return require("tickwood").Inverter()' }) do
    folder:write("t.lua", broken)
    spec.contains(terminal:expect("The old tree runs on"), "tickwood: t.lua:")
    terminal:expect("old\ttrue")
  end
  folder:write("t.lua", counter:format("new"))
  terminal:expect("new\t")
  spec.equal(terminal:expect("\n"), "true\n")
  interrupt(terminal)
end)

shell.test("watch follows the modules that a script requires", function(folder)
  folder:write("t.lua", 'return (require "part")')
  folder:write("part.lua", idling("one"))
  local terminal = folder:terminal("tickwood run t.lua --watch --dt 0.02")
  terminal:expect("running one")
  folder:write("part.lua", idling("two"))
  terminal:expect("running two")
  interrupt(terminal)
end)

shell.test("watch follows the leaves and includes, also one that comes late", function(folder)
  local function xml(inside)
    return '<root BTCPP_format="4" main_tree_to_execute="Main">' .. inside .. "</root>"
  end
  local main = '<include path="%s"/><BehaviorTree ID="Main"><SubTree ID="Part"/></BehaviorTree>'
  local part = '<root BTCPP_format="4"><BehaviorTree ID="Part"><%s/></BehaviorTree></root>'
  local leaves = "local function say(word) return function() print(word) return true end end\n"
    .. 'return { A = say "%s", B = say "bee", C = say "sea" }'
  folder:write("t.xml", xml(main:format("part.xml")))
  folder:write("part.xml", part:format("A"))
  folder:write("leaves.lua", leaves:format("first"))
  local terminal = folder:terminal("tickwood run t.xml --leaves leaves.lua --watch --dt 0.02")
  terminal:expect("first")
  folder:write("leaves.lua", leaves:format("second"))
  terminal:expect("second")
  folder:write("part.xml", part:format("B"))
  terminal:expect("bee")
  folder:write("t.xml", xml(main:format("late.xml")))
  terminal:expect("The old tree runs on")
  folder:write("late.xml", part:format("C"))
  terminal:expect("sea")
  interrupt(terminal)
end, { "xml" })

shell.test("Ctrl-C halts the agent before the command ends", function(folder)
  folder:write(
    "t.lua",
    'return require("tickwood").Action("a", { stop = function(_, _, how) print(how) end })'
  )
  local terminal = folder:terminal("tickwood run t.lua --ticks 100000000000")
  terminal:expect("running a")
  spec.contains(interrupt(terminal), "halted")
end)

shell.test(
  "debug prints its address, and a second run is told that the port is taken",
  function(folder)
    folder:write("t.lua", idling("one"))
    local terminal = folder:terminal("tickwood run t.lua --debug --port 0")
    local port =
      assert(terminal:expect("running one"):match("Debugger: http://127%.0%.0%.1:(%d+)/"))
    folder:refuses("tickwood run t.lua --debug --port " .. port, 1, port, "in use")
    interrupt(terminal)
  end,
  { "http" }
)

shell.test(
  "while the debugger holds the world, no tick is counted and no event is lost",
  function(folder)
    folder:write(
      "t.lua",
      [[
    local debugger = require("tickwood.debugger")
    local serve = debugger.Serve
    function debugger.Serve(world, options)
      local server, polls = serve(world, options), 0
      local poll = server.Poll
      world:Pause()
      function server.Poll()
        polls = polls + 1
        if polls == 10 then world:Resume() end
        poll(server)
      end
      return server
    end
    return require("tickwood").WaitFor("go")
  ]]
    )
    local out = folder:run("tickwood run t.lua --debug --dt 0.01 --ticks 2 --send 2:go")
    spec.contains(out, "tick 2 (0.02 s): success")
  end,
  { "http", "json" }
)
