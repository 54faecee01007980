-- The corners where an importer could part from its runtime. The right values are from the sources
-- of BehaviorTree.CPP 4.10, behavior3go, behavior3lua and behavior3-ts.
local bt = require("tickwood")
local files = require("tickwood.files")
local spec = require("support.spec")
local support = require("files.support")

local test, equal, xml = spec.test, spec.equal, support.xml

local function tree(id, body)
  return ('<BehaviorTree ID="%s">%s</BehaviorTree>'):format(id, body)
end

local function ignore() end

-- What <Say v=""/> said until the tree ended, and how it ended. It must survive a Dump.
local function said(text)
  local words
  local leaves = {
    Say = function(_, _, _, ports)
      words[#words + 1] = tostring(ports.v)
      return true
    end,
  }
  local options, stories = { enums = { RED = 1, BLUE = 2 }, warn = ignore }, {}
  local loaded = bt.Parse(text, leaves, options)
  for index, node in ipairs({ loaded, bt.Parse(bt.Dump(loaded), leaves, options) }) do
    local agent = node:Spawn()
    words = {}
    repeat
      agent:Tick(1)
    until agent:Status() ~= "running"
    stories[index] = table.concat(words, "|") .. " " .. agent:Status()
  end
  equal(stories[2], stories[1], "converted")
  return stories[1]
end

local function sequence(...)
  return "<Sequence>" .. table.concat({ ... }) .. "</Sequence>"
end

local function script(code)
  return ('<Script code="%s"/>'):format(code)
end

local function switch(code, first, second)
  local form =
    '<Switch2 variable="{x}" case_1="%s" case_2="%s"><Say v="1"/><Say v="2"/><Say v="else"/></Switch2>'
  return sequence(script(code), form:format(first, second))
end

local UNSET = tree("S", sequence('<UnsetBlackboard key="j"/>', '<Say v="{j}"/>'))
local EACH = '<LoopString queue="%s" value="{v}">%s</LoopString>'

-- The behaviour, the tree, the story, and the other trees.
-- stylua: ignore
local CASES = {
  { "a backslash continues a script", sequence(script("hp:=9; \\\nhp-=2"), '<Say v="{hp}"/>'), "7 success" },
  { "a port keeps its line breaks and tabs", '<Say v="Halt!\r\n\tWho?"/>', "Halt!\n\tWho? success" },
  { "the later of two trees wins", '<SubTree ID="S"/>', "new success", tree("S", '<Say v="old"/>') .. tree("S", '<Say v="new"/>') },
  { "an enum's name may be held as text", '<SubTree ID="S" c="RED"/>', " success", tree("S", '<ScriptCondition code="c == RED && c < BLUE"/>') },
  { "a port makes its entry", sequence(script("n = 2"), '<Repeat num_cycles="{n}"><Say v="{n}"/></Repeat>'), "2|2 success" },
  { "a port makes its entry for a postcondition", sequence('<AlwaysSuccess _post="n = 2"/>', '<Say v="{n}"/>'), "2 success" },
  { "a subtree's port makes its parent's entry", sequence(script("k = 3"), '<SubTree ID="S" j="{k}"/>'), "3 success", tree("S", '<Say v="{j}"/>') },
  { "copying an unset entry fails", '<SetBlackboard output_key="k" value="{a}"/>', " failure" },
  { "a subtree cannot unset a mapped key", sequence(script("k:=1"), '<SubTree ID="S" j="{k}"/>'), "1 success", UNSET },
  { "a subtree cannot unset a shared key", sequence(script("j:=1"), '<SubTree ID="S" _autoremap="true"/>'), "1 success", UNSET },
  { "each use of a subtree unsets only its own keys", sequence(script("k:=1"), '<SubTree ID="S" j="{k}"/><SubTree ID="S" j="2"/><SubTree ID="S" j="3" _autoremap="true"/>'), "1|nil|nil success", UNSET },
  { "a queue keeps an empty item, but not after its last semicolon", EACH:format(";a;;b;", '<Say v="{v}"/>'), "|a||b success" },
  { "a queue in a text is copied when the loop starts", sequence(script("q:='a;b'"), EACH:format("{q}", sequence('<Say v="{v}"/>', script("q:='x;y;z'")))), "a|b success" },
  { "a queue is copied again for the next run", sequence(script("q:='a'"), '<Repeat num_cycles="2">', EACH:format("{q}", sequence('<Say v="{v}"/>', script("q:='x;y'"))), "</Repeat>"), "a|x|y success" },
  { "a port that is only = has the key of its name", sequence(script("v:=4"), '<Say v="="/>'), "4 success" },
  { "SetBlackboard takes = as a text", sequence('<SetBlackboard output_key="k" value="="/>', '<Say v="{k}"/>'), "= success" },
  { "an empty script succeeds", script(""), " success" },
  { "a comparison is a count and a time", sequence(script("n:=3>2"), '<Repeat num_cycles="{n}"><Say v="x"/></Repeat><Sleep msec="{n}"/>'), "x success" },
  { "Switch takes a boolean as 1", switch("x:=true", "true", "1"), "2 success" },
  { "Switch does not take the text true as 1", switch("x:='true'", "1", "true"), "2 success" },
  { "Switch compares numbers and enums", switch("x:=2", "RED", "2.0"), "2 success" },
  { "Switch knows an enum's name", switch("x:='BLUE'", "1", "2"), "2 success" },
  { "Switch reads no hexadecimal or padded number", switch("x:=16", "0x10", " 16"), "else success" },
}
for _, case in ipairs(CASES) do
  test(case[1], function()
    equal(said(xml(case[2], case[4])), case[3])
  end)
end

test("a file's own tree replaces an included one, wherever the include stands", function()
  support.in_folder({
    ["main.xml"] = xml(
      '<SubTree ID="S"/>',
      tree("S", "<AlwaysSuccess/>") .. '<include path="lib.xml"/>'
    ),
    ["lib.xml"] = "<root>" .. tree("S", "<AlwaysFailure/>") .. "</root>",
  }, function(folder)
    local node, info = files.Read(folder .. "main.xml")
    equal(node:Spawn():Tick(), "success")
    spec.contains(info.warnings[1], 'main.xml:1: warning: the tree "S" replaces the one at')
  end)
end)

local function behavior3(node)
  return '{"title": "t", "root": "r", "nodes": {"s": {"name": "Succeeder"}, "r": ' .. node .. "}}"
end

local function warnings(text, stub)
  local lines = {}
  local function warn(line)
    lines[#lines + 1] = line
  end
  local node = bt.Parse(text, nil, { stub = stub, warn = warn })
  return table.concat(lines, "\n"), node
end

test("a property that a built-in node does not read gets a warning at each place", function()
  equal(
    warnings(behavior3('{"name": "Wait", "properties": {"duration": 500}}')),
    '(text): tree "t": node "r": warning: Wait ignores the property "duration"; it reads milliseconds'
  )
  local wait = '{"id": %d, "name": "Wait", "args": {"tme": 1}}'
  local text = '{"root": {"name": "Sequence", "children": [%s, %s]}}'
  local lines, node = warnings(text:format(wait:format(1), wait:format(2)))
  equal({ bt.Lint(node)[2].rule, bt.Lint(node)[2].where }, { "ignored_setting", "(text): node 2" })
  spec.contains(lines, 'node 1: warning: Wait ignores the property "tme"; did you mean "time"?')
  spec.contains(lines, "node 2: warning")
  equal(warnings(behavior3('{"name": "Wait", "properties": {"milliseconds": 500}}')), "")
end)

test("a number too large for an integer does not stop a load", function()
  local _, node =
    warnings(behavior3('{"name": "Succeeder", "properties": {"seed": 9223372036854776000}}'))
  equal(node:Spawn():Tick(), "success")
end)

test("a setting that only the game understands is an error, and with stubs a warning", function()
  for _, text in ipairs({
    behavior3('{"name": "Repeater", "properties": {"maxLoop": "$r(2,4)"}, "child": "s"}'),
    xml('<Repeat num_cycles="$r(2,4)"><AlwaysSuccess/></Repeat>'),
    '{"root": {"name": "Repeat", "args": {"count": "$r(2,4)"}, "children": [{"name": "Now"}]}}',
  }) do
    support.refuses(text, '"$r(2,4)"')
    local lines, node = warnings(text, true)
    spec.contains(lines, "taken as 1")
    equal(node:Spawn():Tick(), "success")
  end
end)

test("behavior3go's Log prints its info, and a list as a list", function()
  for info, expected in pairs({ ['"hi"'] = "log: hi", ["[1, 2]"] = "log: {1, 2}" }) do
    local node = ('{"name": "Log", "properties": {"info": %s}}'):format(info)
    local agent = bt.Parse(behavior3(node)):Spawn()
    local printed, original = nil, print
    rawset(_G, "print", function(line)
      printed = line
    end)
    local status = agent:Tick()
    rawset(_G, "print", original)
    equal({ status, printed }, { "success", expected })
  end
end)

local function once(dialect, node)
  local values = { list = { 5, 7 }, text = "1", r = "old" }
  local loaded = bt.Parse({ name = "t", root = node }, nil, { dialect = dialect })
  local agent = loaded:Spawn(nil, { blackboard = values })
  return { agent:Tick(), agent.blackboard.r }
end

test("an input that is named but unset does not fall back on the argument", function()
  local let = { name = "Let", args = { value = 3 }, input = { "unset" }, output = { "r" } }
  equal({ once("ts", let), once("lua", let) }, { { "success" }, { "success" } })
  local fails = { { name = "JustFailure" } }
  local retry =
    { name = "RetryUntilSuccess", args = { count = 0 }, input = { "unset" }, children = fails }
  equal(once("ts", retry), { "running", "old" })
  local index =
    { name = "Index", args = { index = 1 }, input = { "list", "unset" }, output = { "r" } }
  equal(once("lua", index), { "success", 7 })
  spec.raises(function()
    once("ts", index)
  end, '"unset"')
end)

test(
  "an input of the wrong type is a failure in behavior3lua and an error in behavior3-ts",
  function()
    for _, name in ipairs({ "Concat", "Index" }) do
      local node = { name = name, input = { "list", name == "Index" and "r" or "unset" } }
      equal({ once("lua", node)[1], once("ts", node)[1] }, { "failure", "error" }, name)
    end
    equal(once("lua", { name = "Index", input = { "list", "text" } })[1], "failure")
  end
)

test("behavior3lua's Check divides as Lua does, also where the engine evaluates it", function()
  equal(
    once("lua", { name = "Check", args = { value = "7.5 // 2 == 3 and 1 << 2 == 4" } })[1],
    "success"
  )
  spec.raises(function()
    once("lua", { name = "Check", args = { value = "1 // 0 > 0" } })
  end, "zero")
end)

test("every format's JSON may have comments and last commas", function()
  for _, text in ipairs({
    '// the guard\n{"tickwood": 1, "root": {"type": "Succeed", /* for now */},}',
    '/* a */ {"root": "s", "nodes": {"s": {"name": "Succeeder",},},} // b',
    '{"root": {"name": "Sequence", "children": [{"name": "Now"}, // more later\n]}}',
  }) do
    equal(bt.Parse(text):Spawn():Tick(), "success")
  end
end)
