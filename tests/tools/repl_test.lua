local shell = require("tools.shell")
local spec = require("support.spec")

local CTRL_C, CTRL_D, UP = "\3", "\4", "\27[A"

local function prompt(terminal, text)
  local seen = terminal:expect(text or "\n> ")
  terminal:settle()
  return seen
end

local function start(folder, command)
  local terminal = folder:terminal(command or "tickwood")
  terminal.banner = prompt(terminal)
  return terminal
end

local function ask(terminal, keys)
  terminal:type(keys .. "\n")
  return prompt(terminal)
end

local function leave(terminal)
  terminal:type(CTRL_D)
  local code, rest = terminal:finish()
  spec.equal(code, 0, rest)
end

shell.test("piped input prints values and drawings, with no prompt", function(folder)
  local out = folder:run(
    "tickwood",
    0,
    table.concat({
      "1 + 1, 'a', nil, { x = { 2 } }",
      "_ * 2",
      "tree = Sequencer('s'):Add(",
      "  Check('hp > 1'))",
      "agent = tree:Spawn(nil, { blackboard = { hp = 3 } }):Trace(true)",
      "agent:Tick()",
      "agent",
      "agent.blackboard",
    }, "\r\n")
  )
  spec.equal(
    out,
    '2\ta\tnil\t{x = {2}}\n4\nsuccess\n1. Sequencer "s" [success]\n└─ 2. Check(hp > 1) [success]\nBlackboard\n└─ hp = 3\n'
  )
end)

shell.test("a pasted script keeps its locals and its chains", function(folder)
  local out = folder:run(
    "tickwood",
    0,
    [[
local bt = require "tickwood"
local function no() return false end
local guard = bt.Selector("guard")
  -- A comment.
  :Add(bt.Condition("c", no))
  :When("awake")
print(guard)
]]
  )
  spec.equal(out, 'Selector "guard" :When(awake)\n└─ Condition "c"\n')
end)

shell.test("piped input goes on after an error, and then exits with 1", function(folder)
  local out, err =
    folder:run("tickwood", 1, "x = 5\nWait(-1)\nx = = 1\nerror { code = 7 }\nx\nif x then")
  spec.equal(out, "5\n")
  spec.contains(err, "stdin:1: Wait", "unexpected symbol", "{code = 7}", "'end' expected")
  assert(not err:find("repl.lua") and not err:find("chunk"), err)
end)

shell.test("a pasted constant outlasts its line", function(folder)
  spec.equal((folder:run("tickwood", 0, "local near <const>, far = 3, 9\nnear + far")), "12\n")
end)

shell.test("help declares the functions and methods that are not nodes", function(folder)
  local out = folder:run("tickwood", 0, "help(World)\nhelp(Load)\nhelp 'Tick'\nhelp 'Spawn'")
  spec.contains(out, "bt.World(options)\n  ", "bt.Load(path", "agent:Tick(dt)\n  Adds `dt`")
  spec.contains(out, "world:Tick(", "node:Spawn(actor, options)", "world:Spawn(")
  spec.contains(select(2, folder:run("tickwood", 1, "help 'Explian'")), 'did you mean "Explain"')
end)

shell.test("help lists an object's members, and declares an option", function(folder)
  local out = folder:run("tickwood", 0, "help(World())\nhelp(Idle():Spawn())\nhelp(Blackboard())")
  spec.contains(out, "world:Tick(", "world.blackboard", "agent:Explain(", "bb:Watch(key, fn)")
  out = folder:run("tickwood", 0, "help 'interval'\nhelp 'fallback'")
  spec.contains(out, "interval, in WorldSpawnOptions\n  number", "fallback, in SelectorOptions")
end)

shell.test("help gives the entry of every constructor and modifier, and no other", function(folder)
  local kinds = require("tickwood.tree.kinds")
  local asked = { "help(Sequence)", "help(Idle():When('x'))", "help()", "help(Sleep)" }
  for _, kind in ipairs(kinds.list) do
    asked[#asked + 1] = ("help(%s)"):format(kind.name)
  end
  for modifier in pairs(kinds.modifiers) do
    asked[#asked + 1] = ("help %q"):format(modifier)
  end
  folder:run("tickwood", 0, table.concat(asked, "\n"))
  spec.contains(select(2, folder:run("tickwood", 1, "help(When)")), 'help("When")')
  local entry = folder:run("tickwood", 0, "help(Selector)")
  assert(entry:find("^Selector\n.*succe") and not entry:find("\n#"), entry)
  spec.contains(select(2, folder:run("tickwood", 1, "help 'Selecter'")), 'did you mean "Selector"')
end)

shell.test("a statement runs over several lines, and an error keeps the state", function(folder)
  local terminal = start(folder)
  terminal:type("function double(n)\n")
  prompt(terminal, ">> ")
  ask(terminal, "return n * 2 end")
  spec.contains(ask(terminal, "double()"), "error: ")
  spec.contains(ask(terminal, "double(21), #'é'"), "\n42\t2\n")
  leave(terminal)
end)

shell.test("Ctrl-C drops what is half typed", function(folder)
  local terminal = start(folder)
  ask(terminal, "x = 41")
  terminal:type("if x then\n")
  prompt(terminal, ">> ")
  terminal:type("x = 0")
  prompt(terminal, "x = 0")
  terminal:type(CTRL_C)
  prompt(terminal)
  spec.contains(ask(terminal, "x + 1"), "\n42\n")
  leave(terminal)
end)

shell.test("Ctrl-C stops an endless loop, also in a leaf, whose stop hook runs", function(folder)
  local terminal = start(folder)
  ask(terminal, "function spin() print(6 * 7) while true do end end")
  ask(terminal, "function stop(_, _, how) stopped = how end")
  for _, loop in ipairs({ "spin()", "Coroutine(spin)()", "Action{ tick = spin, stop = stop }()" }) do
    terminal:type(loop .. "\n")
    terminal:expect("42\n")
    terminal:type(CTRL_C)
    spec.contains(prompt(terminal), "interrupted")
  end
  spec.contains(ask(terminal, "stopped"), "\nerror\n")
  leave(terminal)
end)

shell.test("a second Ctrl-C gets out of a loop that catches errors", function(folder)
  local terminal = start(folder)
  terminal:type("while true do pcall(function() print(6 * 7) while true do end end) end\n")
  for _ = 1, 2 do
    terminal:expect("42\n")
    terminal:type(CTRL_C)
  end
  spec.contains(prompt(terminal), "interrupted")
  spec.contains(ask(terminal, "1 + 1"), "\n2\n")
  leave(terminal)
end)

shell.test("Tab completes names and methods, and lists choices", function(folder)
  local terminal = start(folder)
  spec.contains(ask(terminal, "Inver\t():Ad\t(Idle())"), "1. Inverter\n└─ 2. Idle")
  terminal:type("Random\t\t")
  spec.contains(terminal:expect("RandomSequencer"), "RandomSelector")
  spec.contains(ask(terminal, "l\t()"), "1. RandomSelector")
  leave(terminal)
end, { "editline" })

shell.test("the history outlasts the process, with a statement as one entry", function(folder)
  local terminal = start(folder)
  terminal:type("(6 *\n")
  prompt(terminal, ">> ")
  ask(terminal, "7)")
  leave(terminal)
  terminal = start(folder)
  spec.contains(ask(terminal, UP), "\n42\n")
  leave(terminal)
end, { "editline" })

shell.test("without libedit it says so, and reads plain lines", function(folder)
  folder:write("hide.lua", [[package.preload["tickwood.editline"] = function() error "absent" end]])
  local terminal = start(folder, "env LUA_INIT=@hide.lua tickwood")
  spec.contains(terminal.banner, "plain lines", "libedit-dev")
  ask(terminal, "x = 41")
  terminal:type(CTRL_C)
  prompt(terminal)
  spec.contains(ask(terminal, "x + 1"), "\n42\n")
  leave(terminal)
end)
