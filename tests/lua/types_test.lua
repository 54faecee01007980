-- Compares the LuaCATS definitions with the real module. `scripts/lint types` tries them in an editor.
local bt = require("tickwood")
local core = require("tickwood.core")
local debugger = require("tickwood.debugger")
local kinds = require("tickwood.tree.kinds")
local program = require("support.program")
local spec = require("support.spec")
local suggest = require("tickwood.base.suggest")
local testing = require("tickwood.testing")

local test, equal, names = spec.test, spec.equal, suggest.names

-- By name, each class's public fields and methods with their types, and each union's members.
local classes, unions = {}, {}
do
  local folder = program.quote(program.source .. "/lua/tickwood")
  local class, union, variable
  for line in
    program.shell(("find %s -name '*.lua' -exec cat {} +"):format(folder)):gmatch("(.-)\n")
  do
    local name, parent = line:match("^%-%-%-@class ([%w.]+):? *([%w.]*)")
    local field, field_type = line:match("^%-%-%-@field ([%w_]+)%?? (%S+)")
    local owner, method = line:match("^function (%a+)[:.](%u%w*)%(")
    if name then
      class, variable = { members = {}, parent = parent }, nil
      classes[name] = class
    elseif field and field ~= "package" then
      class.members[field] = field_type
    elseif class and not variable and line:find("^local ") then
      variable = line:match("^local (%a+) = {}") or ""
    elseif method and owner == variable then
      class.members[method] = "method"
    elseif line:find("^%-%-%-@alias ") then
      union = {}
      unions[line:match("alias (%S+)")] = union
    elseif line:find("^%-%-%-| ") then
      union[#union + 1] = line:sub(6)
    end
  end
end

local function declared(name)
  local class = assert(classes[name], name .. " is not declared")
  local members = class.parent ~= "" and declared(class.parent) or {}
  for member, member_type in pairs(class.members) do
    members[member] = member_type
  end
  return members
end

local function public(members, ...)
  local found = {}
  for name in pairs(members) do
    found[name] = name:find("^%u") and true or nil
  end
  for _, field in ipairs({ ... }) do
    found[field] = true
  end
  return names(found)
end

-- The module lists its options when it is given an unknown one.
local function real_options(call)
  local message = spec.raises(function()
    call({ no_such_option = true })
  end)
  local found = {}
  for name in (message:match("the options are ([%l_, ]+)") or ""):gmatch("[%l_]+") do
    found[name] = name ~= "and" or nil
  end
  return found
end

test("the module and its objects have exactly the declared members", function()
  equal(names(declared("tickwood")), names(bt))
  equal(names(declared("tickwood.Node")), names(require("tickwood.tree.node").methods))
  equal(names(declared("tickwood.Agent")), public(core.Agent, "actor", "blackboard", "name"))
  equal(names(declared("tickwood.World")), public(core.World, "blackboard"))
  equal(names(declared("tickwood.Blackboard")), public(core.Blackboard))
  equal(
    names(declared("tickwood.Run")),
    public(require("tickwood.testing.run"), "agent", "blackboard")
  )
end)

test("a custom node's hooks get each declared member", function()
  local seen = {}
  bt.Define("Probe", {
    tick = function(node)
      node.state, node.memory = 1, 1
      for name in pairs(declared("tickwood.Running")) do
        seen[name] = node[name] ~= nil or nil
      end
      return true
    end,
  })()()
  equal(names(seen), names(declared("tickwood.Running")))
end)

test("each table of options has exactly the declared keys", function()
  local node, world = bt.Idle(), bt.World()
  -- stylua: ignore
  local calls = {
    Budget = function(options) world:Tick(1, options) end,
    DebuggerOptions = function(options) debugger.Serve(world, options) end,
    Definition = function(options) bt.Define("Mine", options) end,
    DrawOptions = function(options) node:Draw(options) end,
    ForEachOptions = function(options) bt.ForEach("list", "item", options) end,
    Hooks = function(options) bt.Action(options) end,
    LintOptions = function(options) bt.Lint(node, options) end,
    LoadOptions = function(options) bt.Parse({}, {}, options) end,
    StartOptions = function(options) testing.Start(node, options) end,
    StateOptions = function(options) bt.StateMachine():State("a", node, options) end,
    TraceOptions = function(options) node:Spawn():Trace(options) end,
    WorldOptions = function(options) bt.World(options) end,
    WorldSpawnOptions = function(options) world:Spawn(node, nil, options) end,
  }
  for name, call in pairs(calls) do
    equal(names(declared("tickwood." .. name)), names(real_options(call)), name)
  end
end)

test("each constructor is declared with its real parameters and options", function()
  for _, kind in ipairs(kinds.list) do
    local longest = unions[declared("tickwood")[kind.name]][1]:match("^fun(%b())")
    local parameters = {}
    for name, mark in longest:gsub("fun%b()", ""):gmatch("([%l_]+)(%??): ") do
      parameters[#parameters + 1] = (mark == "?" or name == "name") and "[" .. name .. "]" or name
    end
    equal(("%s(%s)"):format(kind.name, table.concat(parameters, ", ")), kinds.signature(kind))
    if kind.options then
      equal(names(declared(longest:match("options%?: ([%w.]+)"))), names(kind.options), kind.name)
    end
  end
end)

test("each constructor is declared alike in its three forms", function()
  for name, member_type in pairs(declared("tickwood")) do
    local forms = member_type:find(".new.", 1, true) and unions[member_type]
    equal(forms ~= nil, type(bt[name]) == "table", name)
    local count = forms and #forms / 3 or 0
    for index = 1, count do
      local method = forms[index]:gsub("^fun%(", "fun(self: table, "):gsub(", %)", ")")
      equal(forms[index + count], "{Create: " .. forms[index] .. "}")
      equal(forms[index + 2 * count], "{Create: " .. method .. "}")
    end
  end
end)

test("the code that an editor must accept really runs", function()
  equal(type(dofile(program.source .. "/tests/types/right.lua")), "function")
end)
