-- What editors are told of each type of parameter: its LuaCATS type, and its JSON Schema.
local value_types = {}

local function ref(name)
  return { ["$ref"] = "#/definitions/" .. name }
end

local function computed(number)
  return { anyOf = { number, ref("computed") } }
end

local function literal(schema)
  return { anyOf = { schema, ref("parameter") } }
end

local function choice(...)
  return { lua = '"' .. table.concat({ ... }, '"|"') .. '"', json = literal({ enum = { ... } }) }
end

local NAME = { description = "A name in the leaves given to bt.Load.", type = "string" }
local FROM_ZERO = { type = "number", minimum = 0 }
local RANGE = { type = "array", items = literal(FROM_ZERO), minItems = 2, maxItems = 2 }

-- A type without a schema has a definition of its own there.
---@type table<string, {lua: string, json: table?}>
value_types.all = {
  action = { lua = "tickwood.ActionFn|tickwood.Hooks", json = NAME },
  after = choice("success", "any"),
  any = { lua = "any", json = { description = "Any value." } },
  boolean = { lua = "boolean", json = literal({ type = "boolean" }) },
  callback = { lua = "tickwood.Callback", json = NAME },
  chance = {
    lua = "tickwood.Number",
    json = computed({ type = "number", minimum = 0, maximum = 1 }),
  },
  count = { lua = "tickwood.Number", json = computed({ type = "integer", minimum = 0 }) },
  expression = { lua = "string", json = { type = "string" } },
  ["function"] = { lua = "function", json = NAME },
  list = { lua = "string|fun(actor: any, bb: tickwood.Blackboard): any", json = ref("computed") },
  mapping = {
    lua = "table<string, string>",
    json = literal({ type = "object", additionalProperties = { type = "string" } }),
  },
  node = { lua = "tickwood.Child" },
  priority = { lua = "tickwood.Number", json = computed({ type = "number" }) },
  score = {
    lua = "string|fun(actor: any, bb: tickwood.Blackboard, item: any): (number|false)?",
    json = ref("computed"),
  },
  seconds = { lua = "tickwood.Seconds", json = { anyOf = { FROM_ZERO, RANGE, ref("computed") } } },
  test = { lua = "tickwood.Test", json = { anyOf = { { type = "string" }, ref("test_node") } } },
  text = { lua = "string", json = { type = "string" } },
  threshold = { lua = 'tickwood.Number|"all"', json = computed({ type = "integer", minimum = 1 }) },
  trees = {
    lua = "table<string, tickwood.Node>",
    json = { type = "object", additionalProperties = ref("node") },
  },
  unmapped = choice("private", "inherit", "share"),
  weight = { lua = "tickwood.Number", json = computed(FROM_ZERO) },
  which = { lua = "string|fun(actor: any, bb: tickwood.Blackboard): any", json = ref("computed") },
}

value_types.ref = ref

---@param parameter tickwood.Parameter
---@return {lua: string, json: table?}
function value_types.of(parameter)
  local remedy = "give the type %q a row in scripts/generators/value_types.lua"
  return value_types.all[parameter.type] or error(remedy:format(parameter.type), 0)
end

return value_types
