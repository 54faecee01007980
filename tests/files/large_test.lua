-- What makes large files quick and small must not show in the trees that they give.
local alike = require("tickwood.files.alike")
local bt = require("tickwood")
local limits = require("tickwood.files.limits")
local outline = require("tickwood.inspect.outline")
local samples = require("files.samples")
local source = require("tickwood.files.source")
local spec = require("support.spec")
local support = require("files.support")

local test, equal, own = spec.test, spec.equal, support.own

local function with(module, field, value, body)
  local before = module[field]
  module[field] = value
  local ok, result = pcall(body)
  module[field] = before
  return ok and (result or true) or error(result, 0)
end

-- The traces of this file's own loops would count as the trees' memory.
if rawget(_G, "jit") then
  rawget(_G, "jit").off()
end

local ALL_UNREAD = { from = 0, span = 1 }

local TEXTS = {
  [=[{"tickwood": 1, "include": [], "root": {"type": "Parallel", "children": [
    {"type": "Set", "key": "a", "value": 1}, {"type": "Set", "key": "a", "value": 1.0},
    {"type": "Set", "key": "a", "value": {"b": [[], {}, null] }}, {"type": "Wait", "seconds": [1, 2]},
    {"leaf": "step", "args": []}, {"leaf": "step", "args": {}}, {"leaf": "step", "args": {"a": {"b": 1}}},
    {"type": "Inverter", "child": "step", "when": "a"}, {"type": "Inverter", "child": "step", "when": "a"},
    {"type": "Idle", "modifiers": [{"while": {"leaf": "step"}}]}, {"type": "Sequencer"}, {"type": "Sequencer"},
    {"tree": "t", "args": {"p": {"x": [1]}}}, {"type": "Scope", "mapping": {"a": "b"}, "child": "step"},
    {"type": "Scope", "child": "step"}, {"type": "Scope", "child": "step"},
    {"type": "StateMachine", "states": [{"name": "s", "node": "step"}],
     "transitions": [{"from": "s", "to": "s", "on": "success"}]}]},
    "trees": {"t": {"params": {"p": null}, "root": {"leaf": "go", "args": {"to": ["$p"]}}}}}]=],
  support.xml(
    "<Sequence>"
      .. ('<Inverter><step/></Inverter>\n<Inverter><step _skipIf="true"/></Inverter>'):rep(2)
      .. ('<Parallel success_count="-1"><step/></Parallel>\n<Parallel success_count="-1"><step/><step/></Parallel>'):rep(
        2
      )
      .. "</Sequence>"
  ),
}
for _, format in ipairs(samples.formats) do
  TEXTS[#TEXTS + 1] = format.text(1500, format.mixed)
end

-- Each pattern with each of the settings for its "#", twice over.
local function variations(patterns, settings, separator)
  local entries = {}
  for _, pattern in ipairs(patterns) do
    for index = 0, 2 * #settings - 1 do
      entries[#entries + 1] = pattern:gsub("#", settings[index % #settings + 1])
    end
  end
  return table.concat(entries, separator)
end

TEXTS[#TEXTS + 1] = own(
  ('{"type": "Parallel", "children": [%s, %s, %s]}'):format(
    variations({
      '{"type": "Wait", "seconds": #, "name": "w", "when": "hp < 1"}',
      '{"type": "Repeater", "count": #, "stop_on_failure": true, "child": "step"}',
      '{"type": "Set", "key": "k", "value": #}',
      '{"type": "Cooldown", "seconds": #, "after": "any", "child": "step", "on_halt": "step"}',
      '{"type": "btcpp.Sleep", "args": {"msec": 5}}, {"leaf": "go", "args": {"to": #}}',
      '{"leaf": "step", "args": [#]}, {"type": "Do", "leaf": "go", "ports": {"to": #}}',
    }, { "1", "2.0", '"hp + 3"', '"(hp + 4)"', '"min(hp, 5)"', "0" }, ",\n"),
    variations({
      '{"type": "Set", "key": "k#", "value": false}',
      '{"type": "Compute", "key": "c#", "expression": "hp + #"}',
    }, { "1", "2" }, ","),
    variations(
      { '{"type": "Wait", "seconds": #}' },
      { "[1, 2]", "3", '{"leaf": "one"}', "400" },
      ","
    )
  )
)
TEXTS[#TEXTS + 1] = support.xml(("<ParallelAll>%s</ParallelAll>"):format(variations({
  '<Sleep msec="#"/><Timeout msec="#"><step/></Timeout><Repeat num_cycles="#"><step/></Repeat>',
  '<SetBlackboard output_key="s" value="#"/><go to="#" name="n"/><Script code="t := \'#\'"/>',
}, { "2", "300", "0", "{post}", "7" }, "\n")))
TEXTS[#TEXTS + 1] = ('{"root": {"id": 1, "name": "Parallel", "children": [%s]}}'):format(
  variations({
    '{"id": 2, "name": "Check", "args": {"value": "#"}}, {"id": 3, "name": "go", "args": {"to": "#"}, "output": ["o"]}',
    '{"id": 4, "name": "Calculate", "args": {"value": "#"}, "output": ["sum"]}',
  }, { "hp < 1", "math.min(hp, 2) > 3", "hp + 4", "(hp < 5)" }, ",")
)

local LEAVES = {
  one = function()
    return 1
  end,
}
for name, fn in pairs(samples.leaves) do
  LEAVES[name] = fn
end

local function account(text)
  local tree = bt.Parse(text, LEAVES)
  local lines, actor = { bt.Dump(tree) }, { steps = 0 }
  for _, node in ipairs(outline.of(tree)) do
    lines[#lines + 1] = ("%s %s %s"):format(node.path, tostring(node.where), node.text)
  end
  local agent = tree:Spawn(actor, { blackboard = { hp = 0, post = 1 }, seed = 1 })
  for _ = 1, 5 do
    lines[#lines + 1] = agent:Tick(100) .. actor.steps .. "\n" .. agent:Draw()
    for _, key in ipairs({ "k", "k1", "k2", "c1", "c2", "s", "t", "sum" }) do
      lines[#lines + 1] = tostring(agent.blackboard[key])
    end
  end
  return table.concat(lines, "\n")
end

test("a tree is the same when its parts are read late, and when none is stamped", function()
  for _, text in ipairs(TEXTS) do
    local function load()
      return account(text)
    end
    local expected = with(alike, "keep", function() end, load)
    equal(load(), expected)
    equal(with(source, "unread", ALL_UNREAD, load), expected)
  end
end)

test("nodes that are alike have their own arguments, children and places", function()
  local seen = {}
  local leaves = {
    count = function(_, _, _, args)
      args.calls = (args.calls or 0) + 1
      seen[#seen + 1] = args.calls
      return true
    end,
    fill = bt.Template(function(_, children)
      children[3]:Add(bt.Fail())
      return bt.Sequencer():Add(children[1], children[2])
    end),
  }
  local empty = '{"type": "Sequencer"}'
  local text = '{"leaf": "fill", "children": [%s, %s, %s]}'
  equal(bt.Parse(own(text:format(empty, empty, empty)), leaves):Spawn():Tick(), "success")
  text = '{"type": "Sequencer", "children": [{"leaf": "count"}, {"leaf": "count"}]}'
  bt.Parse(own(text), leaves):Spawn():Tick()
  equal(seen, { 1, 1 })

  local function second_raises(actor)
    actor.calls = actor.calls + 1
    return assert(actor.calls < 2)
  end
  for where, file in pairs({
    ["(text):3: "] = support.xml("<Sequence>\n<a/>\n<a/></Sequence>"),
    ["(text): node 3: "] = '{"root": {"name": "Sequence", "children": [{"id": 2, "name": "a"}, {"id": 3, "name": "a"}]}}',
    ['node "y": '] = '{"root": "r", "nodes": {"r": {"name": "Sequence", "children": ["x", "y"]}, "x": {"name": "a"}, "y": {"name": "a"}}}',
  }) do
    spec.raises(function()
      bt.Parse(file, { a = second_raises }):Spawn({ calls = 0 }):Tick()
    end, where)
  end
  support.refuses(
    support.xml('<Sequence>\n<Sleep msec="x"/>\n<Sleep msec="x"/></Sequence>'),
    ":2:",
    ":3:"
  )
end)

test("a wrong setting is refused after right ones of its shape", function()
  local function after(right, wrong)
    return own(('{"type": "Race", "children": [%s, %s, %s]}'):format(right, right, wrong))
  end
  local wait, check = '{"type": "Wait", "seconds": %s}', '{"type": "Check", "expression": "%s"}'
  support.refuses(after(wait:format(1), wait:format(-1)), "Wait[3]", "got -1")
  support.refuses(after(check:format("a"), check:format("a <")), "Check[3]", "column")
  support.refuses(after(check:format("a"), check:format("a:b()")), "Check[3]", "may not call")
  local sequence = '<Sequence><Sleep msec="1"/><Script code="a:=1"/>\n%s</Sequence>'
  support.refuses(support.xml(sequence:format('<Sleep sec="1"/>')), ":2:", 'no port "sec"')
  support.refuses(support.xml(sequence:format('<Script code="a:="/>')), ":2:", "expected a value")
end)

test("a stamped node can be copied, edited and used as a test", function()
  local leaves = {
    gate = bt.Template(function(_, children)
      children[5]:Add(bt.Set("added", true))
      return bt.Sequencer():Add(children[4]:Name("copy"), children[5]):When(children[2])
    end),
  }
  local tree = bt.Parse(
    own([[{"leaf": "gate", "children": [
      {"type": "Check", "expression": "hp > 9"}, {"type": "Check", "expression": "hp > 1"},
      {"type": "Set", "key": "a", "value": 1}, {"type": "Set", "key": "b", "value": 2},
      {"type": "Sequencer"}]}]]),
    leaves
  )
  local agent = tree:Spawn(nil, { blackboard = { hp = 5 } })
  equal({ agent:Tick(), agent.blackboard.b, agent.blackboard.added }, { "success", 2, true })
  equal(tree:Spawn(nil, { blackboard = { hp = 0 } }):Tick(), "failure")
end)

-- The kilobytes that `body` allocates, garbage included, and that its result keeps.
local function kilobytes(body)
  collectgarbage()
  collectgarbage()
  collectgarbage("stop")
  local before, result = collectgarbage("count"), body()
  local used = collectgarbage("count") - before
  collectgarbage("restart")
  collectgarbage()
  collectgarbage()
  return used, collectgarbage("count") - before, result
end

-- The bytes that each node keeps: of Lua's, and of the engine's.
local function bytes_kept(format, leaves)
  local function kept(size)
    local text, engine = format.text(size, leaves), 0
    local _, of_lua = kilobytes(function()
      local before, tree = bt.Memory(), bt.Parse(text, samples.leaves)
      engine = bt.Memory() - before
      return tree
    end)
    return of_lua * 1024, engine
  end
  -- The first load of a format brings in its code, and on LuaJIT each tree has a fixed part.
  kept(2000)
  local large, large_engine = kept(16000)
  local small, small_engine = kept(2000)
  return (large - small) / 14000, (large_engine - small_engine) / 14000
end

test("a plain node keeps under 400 bytes, and one with settings under 400 of Lua", function()
  -- The tables of Lua 5.1 and 5.3 take 40 bytes for an entry, and those of the others 24. LuaJIT's
  -- closures are larger.
  local most = require("support.lua").has_jit and 450 or _VERSION < "Lua 5.4" and 600 or 400
  for _, format in ipairs(samples.formats) do
    local of_lua, of_engine = bytes_kept(format, format.plain)
    assert(of_lua + of_engine < most, ("%s: %.0f + %.0f"):format(format.name, of_lua, of_engine))
    of_lua = bytes_kept(format, format.mixed)
    assert(of_lua < most, format.name .. ": " .. of_lua)
  end
end)

test("the limit of nodes is exact, and a file far past it is refused before it is read", function()
  with(source, "unread", { from = 0, span = 512 }, function()
    for _, format in ipairs(samples.formats) do
      local huge = format.text(30000, format.plain)
      with(limits, "NODES", 200, function()
        bt.Parse(format.text(200, format.plain), samples.leaves)
        support.refuses(format.text(201, format.plain), "limit of 1,000,000 nodes")
        local used = kilobytes(function()
          support.refuses(huge, "limit of 1,000,000 nodes")
        end)
        assert(used * 1024 < #huge, format.name .. ": " .. used)
      end)
    end
  end)
end)

test(
  "a value that no node uses takes no memory, and its objects are not counted as nodes",
  function()
    local list = "[" .. ('{"children": [1]},'):rep(70000) .. "]"
    with(limits, "NODES", 200, function()
      for _, text in ipairs({
        own('{"type": "Succeed", "comment": ' .. list .. "}"),
        '{"tickwood": 1, "root": {"type": "Succeed"}, "trees": {"t": {"children": '
          .. list
          .. "}}}",
        '{"root": "s", "nodes": {"s": {"name": "Succeeder", "properties": {"x": ' .. list .. "}}}}",
        '{"root": {"name": "Sequence", "desc": ' .. list .. "}}",
      }) do
        local used = kilobytes(function()
          return bt.Parse(text, nil, { warn = function() end })
        end)
        assert(used * 1024 < #text / 4, used)
      end
      local agent = bt.Parse(own('{"type": "Set", "key": "k", "value": ' .. list .. "}")):Spawn()
      agent:Tick()
      equal({ #agent.blackboard.k, agent.blackboard.k[70000] }, { 70000, { children = { 1 } } })
    end)
  end
)

test("a long script is compiled once", function()
  local compile, count = require("tickwood.files.script.compile"), 0
  local original = compile.script
  local function counted(...)
    count = count + 1
    return original(...)
  end
  with(compile, "script", counted, function()
    return bt.Parse(support.xml(('<Script code="a:=0;%s"/>'):format(("a+=1;"):rep(1000))))
  end)
  equal(count, 1)
end)

test("a script keeps each of its statements once", function()
  local text = support.xml(('<Script code="a:=0;%s"/>'):format(("a+=1;"):rep(20000)))
  local _, kept, tree = kilobytes(function()
    return bt.Parse(text)
  end)
  assert(kept * 1024 < 20 * #text, kept)
  tree()
  equal(tree:Agent().blackboard.a, 20000)
end)
