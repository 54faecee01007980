-- The fields that a node has in Tickwood's format, worked out from the table of kinds.
local kinds = require("tickwood.tree.kinds")
local values = require("tickwood.files.values")

local fields = { VERSION = 1 }

local MODIFIERS = ""
for _, modifier in ipairs(kinds.modifier_list) do
  MODIFIERS = MODIFIERS .. modifier.file_field .. " "
  for _, parameter in ipairs(modifier.parameters) do
    MODIFIERS = MODIFIERS .. parameter.file_field .. " "
  end
end
local COMMON = MODIFIERS .. "name comment keys modifiers "
local PARENT = "children child "
local LEAF = "leaf args ports input output title "

fields.modifier = values.set(MODIFIERS)
fields.leaf = values.set(COMMON .. PARENT .. LEAF)
fields.tree = values.set(COMMON .. "tree args")
fields.foreign = values.set(COMMON .. PARENT .. "type args input output")
fields.state = values.set("name node final comment")
fields.transition = values.set("from to when on comment")

---The fields of each type.
---@type table<string, table<string, boolean>>
fields.of = {}

local function fields_of(kind)
  local words = { COMMON, "type", kind.children == "states" and "states transitions" or "" }
  words[#words + 1] = (kind.children == "one" or kind.children == "any") and PARENT or nil
  words[#words + 1] = kind.is_function and LEAF or nil
  for _, list in ipairs({ kind.parameters, kind.option_list }) do
    for _, parameter in ipairs(list) do
      words[#words + 1] = parameter.file_field
    end
  end
  return values.set(table.concat(words, " "))
end

for _, list in ipairs({ kinds.list, kinds.in_lua }) do
  for _, kind in ipairs(list) do
    fields.of[kind.name] = fields_of(kind)
  end
end
for alias, name in pairs(kinds.aliases) do
  fields.of[alias] = fields.of[name]
end

---Adds a problem for each field that is not allowed. A Lua table may list its children.
---@param load tickwood.Load
---@param place tickwood.Place
---@param entry table
---@param allowed table<string, boolean>
function fields.check_known(load, place, entry, allowed)
  local unknown
  for key in pairs(entry) do
    if not allowed[key] and not (allowed.children and type(key) == "number") then
      unknown = unknown or {}
      unknown[tostring(key)] = true
    end
  end
  for _, key in ipairs(unknown and values.keys(unknown) or {}) do
    local hint = load.problems:hint(key, allowed)
    if hint == "" then
      hint = "; the fields here are " .. table.concat(values.keys(allowed), ", ")
    end
    load.problems:add(place, "unknown field %s%s", values.show(key), hint)
  end
end

return fields
