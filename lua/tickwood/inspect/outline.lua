-- A tree as plain data, for drawings, explanations and recordings. Its text is printable.
local blame = require("tickwood.base.blame")
local core = require("tickwood.core")
local description = require("tickwood.tree.description")
local kinds = require("tickwood.tree.kinds")
local printable = require("tickwood.base.printable")
local programs = require("tickwood.tree.programs")
local suggest = require("tickwood.base.suggest")
blame.exempt()

local outline = {}

---@class tickwood.OutlineModifier
---@field kind string Such as "When".
---@field operand string Its test or number.
---@field expression boolean Whether `operand` is an expression, or describes something else.
---@field source? string As for a node.
---@field text string As it is drawn, such as ":When(hunger > 5)".

---@class tickwood.OutlineTransition
---@field from string
---@field to string
---@field on? "success"|"failure"
---@field operand? string
---@field expression? boolean
---@field text string

---@class tickwood.OutlineNode
---@field kind string
---@field type? string A custom or imported node's type.
---@field name? string Its own name, else that of the state that it is.
---@field label string What to call it; never missing.
---@field text string The whole node on one line.
---@field settings string Its arguments and options; may be empty.
---@field operand? string
---@field expression? boolean
---@field event? string
---@field fallback? boolean
---@field modifiers tickwood.OutlineModifier[]
---@field transitions? tickwood.OutlineTransition[]
---@field state? string
---@field where? string
---@field source? string Of its test, once `tickwood.inspect.explain.sources` has added that.
---@field path string
---@field parent integer 0 for the root.
---@field children integer[]

local function optional_line(text)
  return text and printable.line(text)
end

local function function_text(fn)
  local label = blame.label(fn)
  return label and "function at " .. printable.line(label) or "function"
end

-- Also returns whether the text is an expression.
local function operand_text(operand)
  if type(operand) == "string" then
    return printable.line(operand), true
  elseif type(operand) == "function" or type(operand) == "userdata" then
    return function_text(operand), false
  elseif type(operand) ~= "table" or not operand.kind then
    return printable.value(operand), false
  elseif operand.kind == "Check" then
    return operand_text(operand.operand)
  elseif operand.kind == "Received" then
    return ("Received(%s)"):format(printable.value(operand.event)), false
  end
  return printable.line(operand.name or operand.label or operand.kind), false
end

-- Adds the text of each parameter that `holder`, a node or a modifier, has a value for.
local function add_settings(parts, holder, parameters, are_named)
  for _, parameter in ipairs(parameters or {}) do
    local value, form = holder[parameter.field], kinds.form(parameter)
    local is_empty = type(value) == "nil" or parameter.type == "mapping" and not next(value)
    -- To store nil is to clear a key, which is worth showing.
    if form == "node" then
      parts[#parts + 1] = printable.line(value.name or value.label or value.kind)
    elseif form == "nodes" then
      local names = value and table.concat(suggest.names(value), ", ")
      parts[#parts + 1] = names and "{" .. printable.line(names) .. "}"
    elseif form ~= "function" and (not is_empty or parameter.type == "any") then
      local text = form == "operand" and operand_text(value) or printable.value(value)
      parts[#parts + 1] = are_named and parameter.name .. " = " .. text or text
    end
  end
  return parts
end

local function settings_text(node)
  local kind, parts = node.method and kinds.in_lua.Method or kinds.by_name[node.kind] or {}, {}
  add_settings(parts, node, kind.parameters)
  if type(node.args) == "table" then
    for index = 1, node.args.n or #node.args do
      parts[#parts + 1] = type(node.args[index]) ~= "nil" and printable.value(node.args[index])
        or nil
    end
  end
  return table.concat(add_settings(parts, node, kind.option_list, true), ", ")
end

-- An imported node's type and settings as its file has them. What it is made of, such as the
-- closures of its scripts, would mean nothing to the file's author.
local function as_imported(node)
  local spec = description.entry(node) or {}
  local written = spec.type and spec.type:match("^%w+%.(.*)")
  if not written then
    local part = node.type and node.type:match("^import%.(.*)")
    return part and (node.label or part), part and ""
  end
  local parts = {}
  for _, name in ipairs(suggest.names(spec.args or {})) do
    parts[#parts + 1] = printable.line(name) .. " = " .. printable.value(spec.args[name])
  end
  for _, field in ipairs({ "input", "output" }) do
    local keys = table.concat(spec[field] or {}, ", ")
    parts[#parts + 1] = keys ~= "" and ("%s = {%s}"):format(field, printable.line(keys)) or nil
  end
  return written, table.concat(parts, ", ")
end

local function describe_modifier(modifier)
  local operand, expression = operand_text(modifier.operand)
  local settings = add_settings({}, modifier, kinds.modifiers[modifier.kind])
  local text = (":%s(%s)"):format(modifier.kind, table.concat(settings, ", "))
  return { kind = modifier.kind, operand = operand, expression = expression, text = text }
end

local MOST_KEYS_SHOWN = 6

local function keys_text(keys)
  local names = suggest.names(keys)
  local shown = table.concat(names, ", ", 1, math.min(#names, MOST_KEYS_SHOWN))
  return (":Keys(%s%s)"):format(printable.line(shown), #names > MOST_KEYS_SHOWN and ", ..." or "")
end

local function describe_transition(transition)
  local entry = { from = printable.line(transition.from), to = printable.line(transition.to) }
  entry.on = transition.on
  if not entry.on then
    entry.operand, entry.expression = operand_text(transition.test)
  end
  local cause = entry.on and "on " .. entry.on or "when " .. entry.operand
  entry.text = ("%s -> %s %s"):format(entry.from, entry.to, cause)
  return entry
end

local function map(list, describe)
  local entries = {}
  for index, item in ipairs(list or {}) do
    entries[index] = describe(item)
  end
  return entries
end

---One node, without its place in a tree: no `path`, `parent` or `children`.
---@param node table
---@param state? {name: string, final: boolean?} The state of a machine that it is.
---@return tickwood.OutlineNode
function outline.describe(node, state)
  local imported_type, imported_settings = as_imported(node)
  local entry = {
    kind = node.kind,
    type = optional_line(imported_type or node.type),
    name = optional_line(node.name or state and state.name),
    state = optional_line(state and state.name),
    where = optional_line(description.where(node)),
    event = optional_line(node.event),
    fallback = node.fallback,
    settings = imported_settings or settings_text(node),
    modifiers = map(node.modifiers, describe_modifier),
    transitions = node.transitions and map(node.transitions, describe_transition),
  }
  if node.operand ~= nil then
    entry.operand, entry.expression = operand_text(node.operand)
  end

  local sort = entry.type or entry.kind
  local head = entry.settings == "" and sort or ("%s(%s)"):format(sort, entry.settings)
  local label = optional_line(node.label) ---@type string?
  if label and head:find(label, 1, true) then
    label = nil
  end
  entry.label = entry.name or label or head

  local words =
    { head, node.name ~= node.method and node.name and '"' .. entry.name .. '"' or label }
  for _, modifier in ipairs(entry.modifiers) do
    words[#words + 1] = modifier.text
  end
  if node.keys then
    words[#words + 1] = keys_text(node.keys)
  end
  if state then
    table.insert(words, 1, (state.final and "final state %s:" or "state %s:"):format(entry.state))
  end
  entry.text = table.concat(words, " ")
  return entry --[[@as tickwood.OutlineNode]]
end

---Every node by number, from 1, each before its children. A node is compiled first.
---@param subject any A node or an agent.
---@return tickwood.OutlineNode[]
function outline.of(subject)
  local program = core.type(subject) == "agent" and core.program(subject) or programs.of(subject)
  local nodes, parents = core.outline(program)
  local entries = {}
  for number, node in ipairs(nodes) do
    local parent, state = parents[number], nil
    if parent > 0 then
      local siblings, states = entries[parent].children, nodes[parent].states
      siblings[#siblings + 1] = number
      state = states and states[#siblings]
    end
    local entry = outline.describe(node, state)
    entry.path, entry.parent = printable.line(core.path(program, number)), parent
    entry.children = {}
    entries[number] = entry
  end
  return entries
end

local by_program = setmetatable({}, { __mode = "k" })

---As `of`, but made once for each program, for callers that ask in every frame and change nothing.
---@param agent any
---@return tickwood.OutlineNode[]
function outline.shared(agent)
  local program = core.program(agent)
  by_program[program] = by_program[program] or outline.of(agent)
  return by_program[program]
end

return outline
