local bt = require("tickwood")
local files = require("tickwood.files")
local spec = require("support.spec")
local support = require("files.support")

local test, equal, own, xml, refuses =
  spec.test, spec.equal, support.own, support.xml, support.refuses

local SAMPLES = {
  ["tickwood"] = own('\n{"type": "Set", "key": "x",\n "value": "%s"}'),
  ["btcpp-xml"] = '<?xml version="1.0" encoding="UTF-16"?>\n'
    .. xml('\n<SetBlackboard output_key="x" value="%s"/>'),
  ["behavior3-json"] = '{"root": "1",\n"nodes": {"1": {"name": "Runner", "title": "%s"}}}',
  ["behavior3editor-json"] = '{"name": "t",\n"root": {"name": "Let", "args": {"value": "%s"}, "output": ["x"]}}',
}

test("a byte-order mark, CRLF and UTF-16 give the same tree as a clean file", function()
  for format, sample in pairs(SAMPLES) do
    local clean = sample:format("é😀")
    local head, tail = sample:match("^(.*)%%s(.*)$")
    local little = head:gsub(".", "%0\0") .. "\233\0\61\216\0\222" .. tail:gsub(".", "%0\0")
    local big = little:gsub("(.)(.)", "%2%1")
    local expected = bt.Dump(bt.Parse(clean))
    spec.contains(expected, "é😀")
    for _, text in ipairs({
      "\239\187\191" .. clean,
      (clean:gsub("\n", "\r\n")),
      little,
      big,
      "\255\254" .. little,
      "\254\255" .. big,
    }) do
      local tree, info = files.Read(nil, text)
      equal({ bt.Dump(tree), info.format }, { expected, format })
    end
    refuses("\255\254" .. little:sub(1, -2), "UTF-16")
  end
end)

test("Latin-1 is read where XML declares it, and refused with the line elsewhere", function()
  local body = xml('\n<SetBlackboard output_key="x" value="\233"/>')
  spec.contains(bt.Dump(bt.Parse('<?xml version="1.0" encoding="ISO-8859-1"?>' .. body)), "é")
  refuses(body, "(text):2:", "save the file as UTF-8")
  refuses(SAMPLES.tickwood:format("\233"), "(text):3:", "save the file as UTF-8")
end)

test("the extension is ignored, and Windows paths in includes are found", function()
  local function including(path)
    return xml('<SubTree ID="Lib"/>', ('<include path="%s"/>'):format(path))
  end
  support.in_folder({
    ["a.json"] = including(".\\sub\\lib.txt"),
    ["b"] = including("C:\\Users\\me\\game\\sub\\lib.txt"),
    ["c.xml"] = including("sub/gone.xml"),
    ["sub/lib.txt"] = '<root><BehaviorTree ID="Lib"><AlwaysFailure/></BehaviorTree></root>',
  }, function(folder)
    equal(bt.Load(folder .. "a.json"):Spawn():Tick(), "failure")
    equal(bt.Load(folder .. "b"):Spawn():Tick(), "failure")
    spec.raises(function()
      bt.Load(folder .. "c.xml", nil, { stub = true })
    end, "c.xml:1: cannot read the included file", "sub/gone.xml")
    for _, path in ipairs({ folder .. "missing", folder .. "sub" }) do
      spec.raises(function()
        bt.Load(path)
      end, path .. ": cannot read the file")
    end
  end)
end)

test("every problem is listed at once, with its place and near matches", function()
  local text = own([[{"type": "Selector", "name": "guard", "children": [
    "atack", {"type": "Sequenser", "children": ["patroll"]}, {"type": "Wait", "secs": 1},
    {"type": "Check", "expression": "hp <"}, {"type": "Inverter"}, {"tree": "gone"}, 7,
    {"type": "Idle", "chance": 2}, {"type": "attack"}, {"leaf": "attack", "children": ["attack"]},
    {"type": "StateMachine", "states": [{"name": "idle", "node": "attack"}],
     "transitions": [{"from": "idle", "to": "idel", "on": "success"}]}]}]])
  spec.raises(
    function()
      files.Read("guard.json", text, { attack = print, patrol = print })
    end,
    'guard.json: guard/atack[1]: unknown name "atack"; did you mean "attack"?',
    'guard/Sequenser[2]: unknown type "Sequenser"; did you mean "Sequencer"',
    'guard/Sequenser[2]/patroll[1]: unknown name "patroll"; did you mean "patrol"?',
    'guard/Wait[3]: unknown field "secs"',
    'Wait needs the field "seconds"',
    "column 5",
    "Inverter has no child",
    'there is no tree "gone"',
    "guard/?[7]: a node must be an object or a leaf's name, got 7",
    "from 0 to 1",
    'write {"leaf": "attack"}',
    "bind it to bt.Template",
    'has no state "idel"'
  )
  refuses(
    xml('\n<Sequnce>\n<Repeat cycles="2">\n<Sleep msec="soon"/></Repeat></Sequnce>'),
    '(text):2: unknown name "Sequnce"; did you mean "Sequence"',
    '(text):3: Repeat has no port "cycles"; did you mean "num_cycles"?',
    '(text):4: the port msec must be milliseconds, from 0 up, got "soon"'
  )
end)

test("a file without a tree is told for what it is", function()
  for text, part in pairs({
    [" \n"] = "the file is empty",
    ["return os.exit()"] = "neither JSON nor XML",
    ['{"a": 1}'] = "not a tree file of any known format",
    ['{"a": 1,,}'] = "(text):1:9: invalid JSON",
    ["// a guard\n"] = "ends too soon",
    ["<html/>"] = "<html>",
    ["<root>\n<a></root>"] = "(text):2:",
    ['{"tickwood": 2, "root": "a"}'] = "the file says 2",
    ['{"root": {"type": "Idle"}}'] = 'must begin {"tickwood": 1',
    ['{"tickwood": 1}'] = "empty tree",
    ['[{"name": "Walk", "category": "action"}]'] = "palette",
    ['{"root": null, "nodes": {}}'] = "empty tree",
    ['{"name": "t", "root": null}'] = "empty tree",
    ['{"trees": []}'] = "empty project",
    ['<root><TreeNodesModel><Action ID="A"/></TreeNodesModel></root>'] = "palette",
    ['<root><BehaviorTree ID="A"/></root>'] = "empty tree",
    ['<root BTCPP_format="5"/>'] = "only 3 and 4",
  }) do
    refuses(text, "(text)", part)
  end
end)

test("wrong arguments blame the caller's line", function()
  spec.raises(function()
    bt.Parse(own('"a"'), nil, { stubs = true })
  end, "bad_input_test.lua:", 'did you mean "stub"?')
  spec.raises(function()
    bt.Load()
  end, "bad_input_test.lua:", "the path")
end)

test("entities are refused before they expand", function()
  refuses(
    '<!DOCTYPE root [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>' .. xml('<A x="&b;"/>'),
    "DOCTYPE"
  )
  refuses('<!DOCTYPE root [<!ENTITY a SYSTEM "beside.txt">]>' .. xml("&a;"), "DOCTYPE")
end)

test("cycles of includes, subtrees and nodes are refused", function()
  support.in_folder({
    a = '<root><include path="sub/b"/></root>',
    ["sub/b"] = '<root><include path="../a"/></root>',
    c = '{"name": "c", "root": {"name": "X", "path": "c"}}',
    d = '{"tickwood": 1, "include": "./d"}',
  }, function(folder)
    for _, name in ipairs({ "a", "c", "d" }) do
      spec.raises(function()
        bt.Load(folder .. name)
      end, "includes form a cycle", "-> " .. folder .. name)
    end
  end)
  refuses(
    xml('<SubTree ID="B"/>', '<BehaviorTree ID="B"><SubTree ID="Main"/></BehaviorTree>'),
    "Main -> B -> Main"
  )
  refuses('{"root": "1", "nodes": {"1": {"name": "Inverter", "child": "1"}}}', "cycle")
  local looped = { type = "Inverter" }
  looped.child = looped
  refuses({ tickwood = 1, root = looped }, "limit of 256")
end)

local function levels(form, separator)
  local parts = {}
  for level = 1, 60 do
    parts[level] = form:gsub("THIS", "t" .. level):gsub("NEXT", "t" .. level + 1)
  end
  return table.concat(parts, separator)
end

test("subtrees and values that double at each level are refused", function()
  local function document(trees)
    return '{"tickwood": 1, "root": {"tree": "t1"}, "trees": {'
      .. trees
      .. ', "t61": {"params": {"p": 1}, "root": {"type": "Idle"}}}}'
  end
  refuses(
    document(
      levels('"THIS": {"type": "Race", "children": [{"tree": "NEXT"}, {"tree": "NEXT"}]}', ",")
    ),
    "1,000,000"
  )
  for _, doubled in ipairs({ '"$p$p"', '["$p", "$p"]' }) do
    local tree = '"THIS": {"params": {"p": "x"}, "root": {"tree": "NEXT", "args": {"p": '
      .. doubled
      .. "}}}"
    refuses(document(levels(tree, ",")), "64 MiB")
  end
  local twice =
    '<BehaviorTree ID="THIS"><Sequence><SubTree ID="NEXT"/><SubTree ID="NEXT"/></Sequence></BehaviorTree>'
  refuses(xml('<SubTree ID="t1"/>', levels(twice, "")), "1,000,000")
  local graph = levels('"THIS": {"name": "Sequence", "children": ["NEXT", "NEXT"]}', ",")
  refuses('{"root": "t1", "nodes": {' .. graph .. "}}", "1,000,000")
  local folder = { t61 = '{"root": {"name": "Sequence"}}' }
  for level = 1, 60 do
    folder["t" .. level] = ('{"root": {"name": "Sequence", "children": [{"path": "N"}, {"path": "N"}]}}'):gsub(
      "N",
      "t" .. level + 1
    )
  end
  support.in_folder(folder, function(path)
    spec.raises(function()
      bt.Load(path .. "t1")
    end, "1,000,000")
  end)
end)

test("256 levels load, and more are refused", function()
  local forms = {
    function(n)
      return own(('{"type": "Inverter", "child": '):rep(n) .. '{"type": "Idle"}' .. ("}"):rep(n))
    end,
    function(n)
      return xml(("<Inverter>"):rep(n) .. '<Sleep msec="9"/>' .. ("</Inverter>"):rep(n))
    end,
    function(n)
      return '{"root": '
        .. ('{"name": "Invert", "children": ['):rep(n)
        .. '{"name": "Wait"}'
        .. ("]}"):rep(n)
        .. "}"
    end,
  }
  for _, nested in ipairs(forms) do
    equal(bt.Parse(bt.Dump(bt.Parse(nested(255)))):Spawn():Tick(), "running")
    for _, depth in ipairs({ 256, 900, 50000 }) do
      refuses(nested(depth), "256")
    end
  end
end)

test("a file past 64 MiB is refused", function()
  refuses(own('"a"') .. (" "):rep(64 * 1024 * 1024), "limit of 64 MiB")
end)

test("a name cannot put control characters or extra lines into a message", function()
  local message = refuses(own('{"name": "x\\u001b[2J\\ny", "type": "Wait"}'), "needs the field")
  assert(not message:find("%c"), message)
end)

local test_on_files = spec.only_if(not require("support.lua").is_built_in, "it is built in")

test_on_files("a missing library is named by its package", function()
  local loaded, cpath = package.loaded["tickwood.xml"], package.cpath
  package.loaded["tickwood.xml"], package.cpath = nil, ""
  local _, message = pcall(bt.Parse, xml("<AlwaysSuccess/>"))
  package.loaded["tickwood.xml"], package.cpath = loaded, cpath
  spec.contains(message, "libexpat1-dev")
end)

spec.test("a call with its arguments mixed up is told the right form", function()
  local text = '{"tickwood": 1, "root": "walk"}'
  spec.contains(select(2, pcall(bt.Parse, text, { stub = true })), "stub is an option")
  spec.contains(select(2, pcall(bt.Load, text)), "use bt.Parse")
  spec.contains(select(2, pcall(bt.Parse, "trees/guard.json")), "use bt.Load")
end)

test("a fault that only the compiler finds names its file once", function()
  local text = own('{"type": "Idle", "keys": {"hp": "any"}, "when": "hpp > 1"}')
  local _, message = pcall(files.Read, "a-1.json", text)
  equal(message:match("^(.-) names the key 'hpp'"), "a-1.json: Idle")
end)
