-- Prints "loads" or "refused", and then a file, on each line. The files are a right entry of each
-- type, and that entry with one field left out, added or given another value.
local bt = require("tickwood")
local fields = require("tickwood.files.fields")
local kinds = require("tickwood.tree.kinds")
local values = require("tickwood.files.values")

-- Each string is an expression, a key and a leaf's name, as a schema cannot tell those apart.
local VALUES = { "null", "true", "-1", "0.5", "2", '"any"', '"share"', "[1, 2]", '{"leaf": "any"}' }
local RIGHT = { boolean = "true", mapping = "{}", seconds = "1", count = "1" }

local function try(entry)
  local parts = {}
  for index, field in ipairs(values.keys(entry)) do
    parts[index] = ('"%s": %s'):format(field, entry[field])
  end
  local text = ('{"tickwood": 1, "root": {%s}}'):format(table.concat(parts, ", "))
  print(
    (pcall(bt.Parse, text, nil, { stub = true, methods = true }) and "loads " or "refused ") .. text
  )
end

local function try_with(entry, field, value)
  local before = entry[field]
  entry[field] = value
  try(entry)
  entry[field] = before
end

local function vary(entry, field)
  try_with(entry, field, nil)
  for _, value in ipairs(VALUES) do
    try_with(entry, field, value)
  end
end

local function try_kind(kind)
  local entry = { type = '"' .. kind.name .. '"' }
  entry.child = (kind.children == "one" or kind.children == "any") and '"a"' or nil
  entry.states = kind.children == "states" and '[{"name": "a", "node": "a"}]' or nil
  for _, parameter in ipairs(kind.parameters) do
    entry[parameter.file_field] = RIGHT[parameter.type] or '"any"'
  end
  try(entry)
  for _, list in ipairs({ kind.parameters, kind.option_list }) do
    for _, parameter in ipairs(list) do
      vary(entry, parameter.file_field)
    end
  end
  for _, field in ipairs({ "step", "seconds", "args" }) do
    try_with(entry, field, RIGHT[field] or field == "step" and "true" or "{}")
  end
  try_with(entry, "children", '["a"]')
  entry.child = nil
  try(entry)
  for _, children in ipairs({ "[]", '["a"]', '["a", "b"]' }) do
    try_with(entry, "children", children)
  end
end

for _, list in ipairs({ kinds.list, kinds.in_lua }) do
  for _, kind in ipairs(list) do
    try_kind(kind)
  end
end

for _, field in ipairs(values.keys(fields.leaf)) do
  vary({ leaf = '"a"', chance = field == "chance_seconds" and "1" or nil }, field)
end
for _, modifiers in ipairs({ '{"chance_seconds": 1}', '{"chance": 1, "chance_seconds": 1}' }) do
  try({ leaf = '"a"', modifiers = "[" .. modifiers .. "]" })
end
try({ leaf = '"a"', chance_seconds = "1" })
for _, test in ipairs({
  '{"type": "Check", "expression": "a"}',
  '{"type": "Check", "expression": "a", "when": "b"}',
  '{"type": "Received", "event": "a"}',
  '{"type": "Idle"}',
  '{"tree": "a"}',
}) do
  try({ leaf = '"a"', when = test })
end
