local shell = require("tools.shell")
local spec = require("support.spec")

local function script(body)
  return 'local bt = require "tickwood"\n' .. body .. "\n"
end

local NAP = script('return bt.Sequencer("day"):Add(bt.Wait(2):Name("nap"):When("tired"))')
local XML =
  '<root BTCPP_format="4"><BehaviorTree ID="T"><Sequence><Greet/><Leave/></Sequence></BehaviorTree></root>'
local LEAVES =
  'return { Greet = function() print "hello" return true end, Leave = function() return true end }'

shell.test("help and version go to standard output", function(folder)
  spec.contains(
    folder:run("tickwood --version"),
    "tickwood " .. require("tickwood.terminal").version
  )
  spec.contains((folder:run("tickwood --help")), "run FILE", "convert", "Exit codes")
  spec.contains((folder:run("tickwood run --help")), "--leaves FILE", "--watch")
end)

shell.test("a wrong command line exits with 2 and the remedy", function(folder)
  folder:write("nap.lua", NAP)
  for words, remedy in pairs({
    ["rnu nap.lua"] = 'did you mean "run"',
    ["--verison"] = 'did you mean "--version"',
    ["nap.lua"] = "tickwood run nap.lua",
    ["run"] = "tickwood run FILE",
    ["run nap.lua more.lua"] = '"more.lua"',
    ["run nap.lua --tikcs 3"] = '"--ticks"',
    ["run nap.lua --ticks"] = "needs a value",
    ["run nap.lua --ticks -1"] = "from 0 up",
    ["run nap.lua --ticks 1 --ticks 2"] = "twice",
    ["run nap.lua --dt nan"] = "1/60",
    ["run nap.lua --dt 0,5"] = "1/60",
    ["run nap.lua --set tired"] = "KEY=VALUE",
    ["run nap.lua --send 0:bell"] = "from 1",
    ["run nap.lua --stub=yes"] = "takes no value",
    ["run nap.lua --explain npa"] = "npa",
    ["run - --watch"] = "needs a file",
    ["show nap.lua --format png"] = "text, dot, mermaid",
    ["show nap.lua --seed 1"] = "add --ticks",
  }) do
    folder:refuses("tickwood " .. words, 2, remedy)
  end
end)

shell.test("run reports each change until the tree ends", function(folder)
  folder:write("nap.lua", NAP)
  spec.equal(
    (folder:run("tickwood run nap.lua --set tired=true --dt 1/2")),
    "tick 1 (0.5 s): running nap\ntick 5 (2.5 s): success\n"
  )
end)

shell.test("the exit code follows the last status, or --expect", function(folder)
  folder:write("nap.lua", NAP)
  spec.contains(
    (folder:run("tickwood run nap.lua --set tired=false --explain nap", 3)),
    "with tired = false"
  )
  spec.equal((folder:run("tickwood run nap.lua -q --expect failure")), "")
  folder:run("tickwood run nap.lua --set tired=1 --ticks 2")
  folder:refuses("tickwood run nap.lua --set tired=1 --ticks 2 --expect success", 3, "was running")
end)

shell.test("a tree that never ends is stopped, and its stop hooks run", function(folder)
  local out, err = folder:run(
    "tickwood run --lua -",
    0,
    script('return bt.Action("a", { stop = function(_, _, how) print(how) end })')
  )
  spec.contains(out, "tick 1000 (1000 s): running a\nhalted\n")
  spec.contains(err, "stopped after 1000 ticks")
end)

shell.test("a leaf's error exits with 1 and its path", function(folder)
  folder:write(
    "bad.lua",
    script('return bt.Sequencer("s"):Add(bt.Do("d", function() error "no\\27way" end))')
  )
  local _, err = folder:run("tickwood run bad.lua --ticks 5", 1)
  spec.contains(err, "s/d", "bad.lua:2: no\\x1Bway", "\n\tbad.lua:2: in function")
  assert(not err:find("cli") and not err:find("main chunk"), err)
end)

shell.test("a leaf may destroy its own agent", function(folder)
  folder:run(
    "tickwood run --lua - --ticks 3 --draw",
    0,
    script("return bt.Do(function() bt.Self():Destroy() end)")
  )
end)

shell.test("values, events, the actor and the seed reach the tree", function(folder)
  folder:write("npc.lua", 'return function() return { name = "Ada" }, { a = 1, b = 1 } end')
  folder:write(
    "t.lua",
    script([[return bt.Sequencer():Add(bt.WaitFor("bell", "e"), bt.Do(function(npc)
    print(npc.name, bt.Self():Random(1000000)) end))]])
  )
  local command =
    [[tickwood run t.lua --actor npc.lua --set b=2.5 --set c=x=y --set 'd="7"' --send 3:bell=9 --draw --seed ]]
  local out = folder:run(command .. 1)
  spec.contains(
    out,
    "Ada",
    "tick 3 (3 s): success",
    "a = 1",
    "b = 2.5",
    'c = "x=y"',
    'd = "7"',
    "e = 9"
  )
  spec.equal((folder:run(command .. 1)), out)
  assert(folder:run(command .. 2) ~= out)
end)

shell.test(
  "a script may have a mark, CRLF and a shebang, and require its neighbours",
  function(folder)
    folder:run("mkdir 'a b'")
    folder:write("a b/part.lua", script("return bt.Succeed()"))
    folder:write("a b/T.LUA", '\239\187\191#!/bin/lua\r\nreturn (require "part")\r\n')
    folder:run("tickwood run 'a b/T.LUA' --expect success")
  end
)

shell.test("files that cannot be used are named, with the cause", function(folder)
  folder:write("none.lua", "local x = 1")
  folder:write("syntax.lua", "\nreturn (")
  folder:write("empty.lua", script("return bt.Inverter()"))
  folder:write("wide.lua", "\255\254" .. script("return bt.Wait(-1)"):gsub(".", "%0\0"))
  folder:write("nap.lua", NAP)
  folder:refuses("tickwood run gone.json", 1, "gone.json", "No such file")
  folder:refuses("tickwood run .", 1, "directory")
  folder:refuses("tickwood run none.lua", 1, "none.lua returned nil", "return tree")
  folder:refuses("tickwood run syntax.lua", 1, "syntax.lua:2:")
  folder:refuses("tickwood run empty.lua", 1, "empty.lua", "has no child")
  folder:refuses("tickwood run wide.lua", 1, "wide.lua: Wait: seconds must be")
  folder:refuses("tickwood run nap.lua --leaves none.lua", 1, "table of leaves")
end)

shell.test("check goes on after a bad file, and ticks nothing", function(folder)
  folder:write("loud.lua", script('return bt.Do(function() print "ticked" end)'))
  folder:write("empty.lua", script("return bt.Inverter()"))
  local out, err = folder:run("tickwood check empty.lua gone.lua loud.lua", 1)
  spec.equal(out, "loud.lua: ok (lua, 1 node)\n")
  spec.contains(err, "empty.lua", "gone.lua")
end)

shell.test("show draws a tree or its agent, in colour only on a terminal", function(folder)
  folder:write("nap.lua", NAP)
  spec.equal(
    (folder:run("tickwood show nap.lua")),
    '1. Sequencer "day"\n└─ 2. Wait(2) "nap" :When(tired)\n'
  )
  spec.contains((folder:run("tickwood show nap.lua --format=mermaid")), "flowchart LR")
  spec.contains(
    (folder:run("tickwood show nap.lua --format dot --ticks 1")),
    "digraph",
    "[failure]"
  )
  local command = "tickwood show nap.lua --ticks 1"
  assert(not folder:run(command):find("\27"))
  assert(folder:run(command .. " --color always"):find("\27"))
  assert(folder:terminal(command):expect("nap"):find("\27"))
  assert(not folder:terminal("env NO_COLOR=1 " .. command):expect("nap"):find("\27"))
end)

shell.test("a tree file runs with leaves or stubs, whatever its name", function(folder)
  folder:write("t.xml", XML)
  folder:write("misnamed.lua", XML)
  folder:write("leaves.lua", LEAVES)
  spec.contains((folder:run("tickwood run t.xml --leaves leaves.lua")), "hello\n", "success")
  spec.contains((folder:run("tickwood run - --leaves leaves.lua", 0, XML)), "hello\n")
  spec.contains((folder:run("tickwood check misnamed.lua --stub")), "stubs: Greet, Leave")
  folder:refuses("tickwood check t.xml", 1, "t.xml", "Greet", "Leave", "--leaves", "--stub")
end, { "xml" })

shell.test("a script may return a table in the shape of a tree file", function(folder)
  folder:write("t.lua", 'return { tickwood = 1, root = { type = "Fail" } }')
  folder:run("tickwood run t.lua --expect failure")
end)

shell.test("only a .lua file or --lua runs code", function(folder)
  local code = 'io.open("ran", "w"):close()'
  folder:write("t.json", code)
  folder:run("tickwood check t.json", 1)
  spec.contains(select(2, folder:run("tickwood check -", 1, code)), "standard input")
  spec.equal(folder:read("ran"), nil)
end)

shell.test(
  "convert writes JSON that runs alike, and replaces a file only if forced",
  function(folder)
    folder:write("t.xml", XML)
    folder:write("nap.lua", NAP)
    folder:write("leaves.lua", LEAVES)
    spec.contains(
      (folder:run("tickwood convert t.xml | tickwood run - --leaves leaves.lua")),
      "hello\n"
    )
    folder:run("tickwood convert t.xml out.json")
    local first = folder:read("out.json")
    folder:refuses("tickwood convert nap.lua -o out.json", 1, "--force")
    folder:refuses("tickwood convert gone.xml -o out.json --force", 1, "gone.xml")
    spec.equal(folder:read("out.json"), first)
    folder:run("tickwood convert nap.lua -o out.json --force")
    spec.equal(
      folder:run("tickwood run out.json --set tired=1"),
      (folder:run("tickwood run nap.lua --set tired=1"))
    )
  end,
  { "xml", "json" }
)

shell.test("output that cannot be written is a fault", function(folder)
  folder:write("nap.lua", NAP)
  folder:refuses("tickwood show nap.lua >&-", 1, "cannot write")
end)

shell.test(
  "the installed command finds its module and reference under a moved prefix",
  function(folder)
    local build = shell.quote(os.getenv("TICKWOOD_BUILD"))
    folder:run('meson install --no-rebuild --quiet --destdir "$PWD/moved here" -C ' .. build)
    local command = '"$(find "moved here" -type f -name tickwood)"'
    local out = folder:run(
      command,
      0,
      'require("tickwood.cli.search")("tickwood.core", package.cpath)\nhelp(Cooldown)'
    )
    spec.contains(out, "moved here/", "Cooldown")
    folder:run(command .. " new boss && " .. command .. " test boss_test.lua")
  end
)

shell.test("a file of several trees is answered with the option that picks one", function(folder)
  folder:write("both.json", '{"tickwood": 1, "trees": {"a": "x", "b": "y"}}')
  folder:refuses("tickwood show both.json", 1, "(a, b) with --tree ID")
end)

shell.test("convert names an output that it cannot replace", function(folder)
  folder:write("nap.lua", NAP)
  folder:refuses("mkdir out && tickwood convert nap.lua out --force", 1, "cannot replace out")
end)
