-- Makes the nodes that an entry only names: the game's leaves, and other runtimes' built-in nodes.
-- Each remembers its entry, since what it is made of would not say what it is.
local blame = require("tickwood.base.blame")
local control = require("tickwood.files.control")
local foreign = require("tickwood.files.foreign")
local leaves = require("tickwood.files.leaves")
local limits = require("tickwood.files.limits")
local values = require("tickwood.files.values")
blame.exempt()

local build_named = {}

local NONE = {}
local REMEMBERED = { "type", "leaf", "args", "ports", "input", "output" }

local function are_same(nodes, others)
  for index = 1, #nodes do
    if not rawequal(nodes[index], others[index]) then
      return false
    end
  end
  return #nodes == #others
end

---Notes the entry that a node was made from, so that Dump can write that in place of its parts.
local function remember(node, spec, children)
  local kept = {}
  for _, field in ipairs(REMEMBERED) do
    local value = spec[field]
    if value ~= nil then
      kept[field] = type(value) == "table" and values.whole(value) or value
    end
  end
  local own = node.children
  node.origin = { spec = kept, name = node.name, modifiers = #node.modifiers, size = #own }
  if not are_same(own, children) then
    node.origin.children = children
  end
  return node
end

local function check_arguments(builder, place, spec)
  for _, field in
    ipairs((spec.input ~= nil or spec.output ~= nil) and { "input", "output" } or NONE)
  do
    local names = spec[field] or NONE
    for _, name in ipairs(values.is_list(names) and #names <= limits.ENTRIES and names or { false }) do
      if type(name) ~= "string" then
        builder.load.problems:add(
          place,
          "%s must be a list of at most %d keys",
          field,
          limits.ENTRIES
        )
        return false
      end
    end
  end
  if spec.args ~= nil and type(spec.args) ~= "table" then
    builder.load.problems:add(
      place,
      "args must be an object or a list, got %s",
      values.show(spec.args)
    )
    return false
  elseif spec.ports ~= nil and not values.is_object(spec.ports) then
    builder.load.problems:add(place, "ports must be an object, got %s", values.show(spec.ports))
    return false
  end
  return true
end

---@param builder tickwood.Builder
---@param place tickwood.Place
---@param spec table
---@param children tickwood.Node[]
---@return tickwood.Node? node nil after a fault
function build_named.leaf(builder, place, spec, children)
  if type(spec.leaf) ~= "string" or spec.leaf:find("%z") then
    builder.load.problems:add(place, "leaf must be a name, got %s", values.show(spec.leaf))
    return nil
  elseif not check_arguments(builder, place, spec) then
    return nil
  end
  local node, is_fresh, is_private =
    builder:try(place, leaves.node, builder.load, place, spec, control.settle_all(children))
  if not node then
    return nil
  end
  builder.fresh = builder.fresh + (is_fresh and 1 or 0)
  builder.unshared = builder.unshared + ((is_fresh or is_private) and 1 or 0)
  node.name, node.title = node.name or spec.leaf, spec.title
  return remember(node, spec, children)
end

local function count_text(definition)
  if definition.max == 0 then
    return "no children"
  elseif definition.min == definition.max then
    return definition.min == 1 and "exactly one child" or definition.min .. " children"
  end
  local most = definition.max < math.huge and "to " .. definition.max or "or more"
  return ("%d %s children"):format(definition.min, most)
end

---The arguments that a built-in node reads. Its runtime ignores the others, often against the wish
---of the file's author.
local function understood(builder, place, name, args, known)
  if not (known and values.is_object(args)) then
    return args
  end
  local kept = {}
  for _, key in ipairs(values.keys(args)) do
    if known[key] then
      kept[key] = args[key]
    else
      local hint, names =
        builder.load.problems:hint(key, known), table.concat(values.keys(known), ", ")
      hint = hint == "" and "; it reads " .. (names == "" and "none" or names) or hint
      builder.load.problems:warn(
        place,
        "%s ignores the property %s%s",
        name,
        values.show(key),
        hint
      )
    end
  end
  return kept
end

---@param builder tickwood.Builder
---@param place tickwood.Place
---@param spec table
---@param definition tickwood.ForeignType
---@param family string
---@param name string
---@return tickwood.Node? node nil after a fault
function build_named.foreign(builder, place, spec, definition, family, name)
  local children = builder:children(place, spec)
  if not definition.internal and rawget(builder.load.leaves, name) ~= nil then
    local entry = { leaf = name, input = spec.input, output = spec.output }
    entry[definition.knows_skipped and "ports" or "args"] = spec.args
    return build_named.leaf(builder, place, entry, children)
  elseif #children < definition.min or #children > definition.max then
    builder.load.problems:add(
      place,
      "%s takes %s, and has %d",
      name,
      count_text(definition),
      #children
    )
    return nil
  elseif not check_arguments(builder, place, spec) then
    return nil
  end
  local problems = builder.load.problems
  local warned = #problems.warnings
  ---@type tickwood.ForeignUse
  local use = {
    name = name,
    family = family,
    args = builder:try(
      place,
      values.copy,
      understood(builder, place, name, spec.args, definition.properties)
    ) or {},
    input = spec.input or NONE,
    output = spec.output or NONE,
    children = definition.knows_skipped and children or control.settle_all(children),
    skips = false,
    setting = builder.load.setting,
    place = place,
    problems = problems,
  }
  setmetatable(use, foreign.Use)
  for _, child in ipairs(children) do
    use.skips = use.skips or child.may_skip == true
  end
  local node, is_plain = builder:try(place, definition.build, use)
  -- The node's functions may hold the use.
  use.place, use.problems = nil, nil
  if node and problems.warnings[warned + 1] then
    node.warnings = problems:warnings_after(warned)
  end
  if not node then
    return nil
  elseif is_plain and not use.skips then
    -- Some types stand for nothing but their child.
    if not definition.internal and not rawequal(node, use.children[1]) then
      node.imported_as = name
    end
    return node
  end
  node.label = name
  return remember(node, spec, children)
end

return build_named
