-- Holds the rows of tickwood.tree.kinds to the engine's, and the generated files to the rows.
local bt = require("tickwood")
local core = require("tickwood.core")
local description = require("tickwood.tree.description")
local kinds = require("tickwood.tree.kinds")
local program = require("support.program")
local spec = require("support.spec")

local test, equal = spec.test, spec.equal
local unpack = table.unpack or unpack

local function yes()
  return true
end

local function sorted_names(rows, ...)
  local names = { ... }
  for _, row in ipairs(rows) do
    names[#names + 1] = row.name or row
  end
  table.sort(names)
  return names
end

local SAMPLES = { callback = yes, action = yes, mapping = {}, text = "a", expression = "a" }
SAMPLES.list, SAMPLES.score = "a", "a"
SAMPLES.test, SAMPLES.which, SAMPLES.trees, SAMPLES["function"] = "a", "a", {}, yes
SAMPLES.node = bt.Idle()

-- The arguments of a right call, or of one in which `changed` has `value`.
local function arguments_of(kind, changed, value)
  local given, count = {}, #kind.parameters
  for index, parameter in ipairs(kind.parameters) do
    given[index] = SAMPLES[parameter.type] or 1
    if parameter == changed then
      given[index] = value
    end
  end
  if changed and kind.options and kind.options[changed.name] == changed then
    count = count + 1
    given[count] = { [changed.name] = value }
  end
  return unpack(given, 1, count)
end

-- A whole node, and the table that holds the row's settings.
local function build(kind, ...)
  if kind.family == "modifier" then
    local node = bt.Idle()[kind.name](bt.Idle(), ...)
    return node, node.modifiers[1]
  end
  local node = kind.named and bt[kind.name]("name", ...) or bt[kind.name](...)
  if kind.children == "states" then
    node:State("only", bt.Idle())
  elseif kind.children ~= "none" then
    node:Add(bt.Idle(), unpack(kind.children == "any" and { bt.Idle() } or {}))
  end
  return node, node
end

local function compiles(node)
  return core.compile(node) ~= nil
end

test("the engine and Lua have the same kinds and modifiers", function()
  local engine_kinds, engine_modifiers = core.kinds()
  equal(sorted_names(kinds.list, "Custom", "OnHalt"), sorted_names(engine_kinds))
  equal(sorted_names(kinds.modifier_list), sorted_names(engine_modifiers))
end)

test("the engine takes as many children as each row says", function()
  for _, kind in ipairs(kinds.list) do
    local node = build(kind, arguments_of(kind))
    equal(compiles(node), true, kind.name)
    if kind.children ~= "states" then
      local more, bare = description.copy(node), description.copy(node)
      table.insert(more.children, bt.Idle())
      bare.children = {}
      equal(compiles(more), kind.children == "any", kind.name .. " with one more child")
      equal(compiles(bare), kind.family ~= "decorator", kind.name .. " with no child")
    end
  end
end)

-- The constructor judges a value by the Lua row. Put straight into the description, it meets only
-- the engine's.
local function compare(kind, parameter, value)
  local node, holder = build(kind, arguments_of(kind))
  holder[parameter.field] = value
  local note = ("%s with %s = %s"):format(kind.name, parameter.name, spec.show(value))
  equal(compiles(node), (pcall(build, kind, arguments_of(kind, parameter, value))), note)
end

test("the engine and each row agree on which settings are needed, and on their values", function()
  for _, list in ipairs({ kinds.list, kinds.modifier_list }) do
    for _, kind in ipairs(list) do
      local has_operand = false
      for _, parameters in ipairs({ kind.parameters, kind.option_list }) do
        for _, parameter in ipairs(parameters) do
          compare(kind, parameter, nil)
          has_operand = has_operand or parameter.field == "operand" or parameter.field == "event"
          local values = { -1, 0.5, 1, 2, "a + 1", yes, { 1, 2 } }
          for _, value in ipairs(kinds.form(parameter) == "operand" and values or {}) do
            -- A table in place of a count is the options.
            if not (parameter.type == "count" and kind.options and type(value) == "table") then
              compare(kind, parameter, value)
            end
          end
        end
      end
      if not has_operand and list == kinds.list then
        local node = build(kind, arguments_of(kind))
        node.operand = "a"
        equal(compiles(node), false, kind.name .. " with an operand that its row lacks")
      end
    end
  end
end)

test("the generated files are current", function()
  package.path = program.source .. "/scripts/?.lua;" .. package.path
  for path, text in pairs(require("generators.files")) do
    local is_current = program.read(program.source .. "/" .. path) == text
    assert(is_current, path .. " is out of date; run scripts/generate")
  end
end)
