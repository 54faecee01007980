-- The text of the JSON Schema of tree files. tests/files/schema_test.py holds it to the loader.
local json = require("generators.json")
local kinds = require("tickwood.tree.kinds")
local value_types = require("generators.value_types")

local ref = value_types.ref
local STRING, ANYTHING = { type = "string" }, { description = "For people; not read." }
local STRINGS = { type = "array", items = STRING }

local function sorted_keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

local function merged(...)
  local all = {}
  for _, part in ipairs({ ... }) do
    for key, value in pairs(part) do
      all[key] = value
    end
  end
  return all
end

local function record(properties, ...)
  local required = ... and { ... } or nil
  return {
    type = "object",
    properties = properties,
    additionalProperties = false,
    required = required,
  }
end

-- The loader takes null for a setting that is left out, but not for a function's name.
local function setting(parameter)
  value_types.of(parameter)
  if parameter.optional and kinds.form(parameter) ~= "function" then
    return { description = parameter.summary, anyOf = { ref(parameter.type), { type = "null" } } }
  end
  return ref(parameter.type)
end

local modifiers, needs = {}, {}
for _, kind in ipairs(kinds.modifier_list) do
  modifiers[kind.file_field] = ref("boolean")
  for index, parameter in ipairs(kind.parameters) do
    modifiers[parameter.file_field] = setting(parameter)
    needs[parameter.file_field] = index > 1 and { kind.file_field } or nil
  end
end

local COMMON = merged(modifiers, {
  name = STRING,
  comment = ANYTHING,
  keys = {
    description = "Declares the blackboard's keys, so that any other is an error.",
    anyOf = {
      { type = "object", additionalProperties = { enum = kinds.key_types } },
      ref("parameter"),
    },
  },
  modifiers = {
    description = "Modifiers in an order of your own.",
    type = "array",
    items = merged(record(modifiers), { dependencies = needs }),
  },
})
local ARGUMENTS = { args = ref("arguments"), input = STRINGS, output = STRINGS }
local LEAF = merged(ARGUMENTS, { leaf = ref("action"), ports = ref("ports"), title = ANYTHING })
local PARENT = { child = ref("node"), children = { type = "array", items = ref("node") } }

local STATE = { name = STRING, node = ref("node"), final = ref("boolean"), comment = ANYTHING }
local TRANSITION = merged(
  record({
    from = STRING,
    to = STRING,
    when = ref("test"),
    on = { enum = { "success", "failure" } },
    comment = ANYTHING,
  }, "from", "to"),
  { oneOf = { { required = { "when" } }, { required = { "on" } } } }
)
local MACHINE = {
  states = { type = "array", minItems = 1, items = record(STATE, "name", "node") },
  transitions = { type = "array", items = TRANSITION },
}

-- What an entry may hold, beside the common fields, if it meets `condition`.
local function rule(condition, properties, rest)
  local names = { anyOf = { ref("common_field"), { enum = sorted_keys(properties) } } }
  local body = merged({ properties = properties, propertyNames = names }, rest)
  return { ["if"] = condition, ["then"] = body }
end

local function of_type(schema)
  return { required = { "type" }, properties = { type = schema } }
end

local function rule_of(kind, names)
  local properties = merged(
    { type = { description = kind.summary } },
    kind.is_function and LEAF or {},
    kind.children == "states" and MACHINE or kind.children ~= "none" and PARENT or {}
  )
  local required = { kind.children == "states" and "states" or nil }
  for _, list in ipairs({ kind.parameters, kind.option_list }) do
    for _, parameter in ipairs(list) do
      properties[parameter.file_field] = setting(parameter)
      required[#required + 1] = not parameter.optional and parameter.file_field or nil
    end
  end
  local children = ref(kind.children == "one" and "one_child" or "some_children")
  return rule(of_type({ enum = names }), properties, {
    required = required[1] and required,
    allOf = kind.family == "decorator" and { children } or nil,
  })
end

local rules, type_names = {}, {}
for _, list in ipairs({ kinds.list, kinds.in_lua }) do
  for _, kind in ipairs(list) do
    local names = { kind.name }
    for _, alias in ipairs(sorted_keys(kinds.aliases)) do
      names[#names + 1] = kinds.aliases[alias] == kind.name and alias or nil
    end
    for _, name in ipairs(names) do
      type_names[#type_names + 1] = name
    end
    rules[#rules + 1] = rule_of(kind, names)
  end
end
rules[#rules + 1] = rule(of_type(ref("foreign_type")), merged(ARGUMENTS, PARENT, { type = true }))
rules[#rules + 1] = rule({ required = { "tree" } }, { tree = true, args = ref("ports") })
rules[#rules + 1] =
  rule({ required = { "leaf" }, ["not"] = { required = { "type" } } }, merged(LEAF, PARENT))

local not_in_tests = sorted_keys(merged(modifiers, PARENT, { modifiers = true, keys = true }))

local definitions = {
  node = {
    description = "A leaf's name, or an object with a type, a leaf or a tree.",
    anyOf = { STRING, ref("entry") },
  },
  entry = {
    type = "object",
    anyOf = { { required = { "type" } }, { required = { "leaf" } }, { required = { "tree" } } },
    ["not"] = { required = { "child", "children" } },
    dependencies = needs,
    properties = merged(COMMON, {
      type = { anyOf = { { enum = type_names }, ref("foreign_type") } },
      leaf = ref("action"),
      tree = { description = "One of the named trees.", type = "string" },
    }),
    allOf = rules,
  },
  common_field = { enum = sorted_keys(COMMON) },
  foreign_type = {
    description = "A node of another runtime, as tickwood convert writes it.",
    type = "string",
    pattern = "^(btcpp3?|b3|b3lua|b3ts)\\.",
  },
  some_children = {
    anyOf = { { required = { "child" } }, { required = { "children" } } },
    properties = { children = { minItems = 1 } },
  },
  one_child = { allOf = { ref("some_children") }, properties = { children = { maxItems = 1 } } },
  parameter = {
    description = "A parameter of the named tree.",
    type = "string",
    pattern = "^\\$[A-Za-z_]\\w*$",
  },
  arguments = { anyOf = { { type = { "object", "array" } }, ref("parameter") } },
  ports = { anyOf = { { type = "object" }, ref("parameter") } },
  computed = {
    description = "An expression, or a function by its name.",
    anyOf = { STRING, record({ leaf = STRING }, "leaf") },
  },
  test_node = {
    description = "A function by its name, or a node that can stand as a test.",
    allOf = { ref("entry") },
    properties = { type = { enum = sorted_keys(kinds.tests) }, tree = false },
    propertyNames = { ["not"] = { enum = not_in_tests } },
  },
}
for name, value_type in pairs(value_types.all) do
  definitions[name] = value_type.json or definitions[name]
end

local WITH_PARAMETERS = record({
  comment = ANYTHING,
  params = { description = "Each parameter's default; null makes it required.", type = "object" },
  root = ref("node"),
}, "root")

local DOCUMENT = record({
  ["$schema"] = STRING,
  tickwood = { description = "The version of the format.", const = 1 },
  comment = ANYTHING,
  include = {
    description = "Files whose trees may be used, by paths from this file.",
    anyOf = { STRING, STRINGS },
  },
  root = ref("node"),
  trees = { type = "object", additionalProperties = { anyOf = { ref("node"), WITH_PARAMETERS } } },
}, "tickwood")

return json(merged(DOCUMENT, {
  ["$schema"] = "http://json-schema.org/draft-07/schema#",
  ["$comment"] = "Written by scripts/generate from lua/tickwood/tree/kinds.lua.",
  title = "A Tickwood tree file",
  definitions = definitions,
}))
