-- Warns of a key that is read and that nothing is known to write, if one spelt nearly like it is.
-- Functions may write any key, so a key that is merely unknown is no fault.
local expressions = require("tickwood.tree.expressions")
local kinds = require("tickwood.tree.kinds")
local suggest = require("tickwood.base.suggest")

local LONGEST_KEY = 64

-- Calls `read` and `write` with each key that a node names, its tests and modifiers included.
local function each_key(node, read, write)
  local function operand(value, parameter)
    if type(value) == "table" and value.kind then
      each_key(value, read, write)
    elseif type(value) == "string" and not (value == "all" and parameter.type == "threshold") then
      local syntax = expressions.parse(value, parameter.type == "score")
      for _, key in ipairs(syntax and syntax.keys or {}) do
        read(key)
      end
    end
  end
  local function settings(holder, parameters)
    for _, parameter in ipairs(parameters or {}) do
      local value = holder[parameter.field]
      if parameter.field == "key" and value then
        write(value)
      elseif kinds.form(parameter) == "operand" and parameter.type ~= "node" then
        operand(value, parameter)
      end
    end
  end
  local kind = kinds.by_name[node.kind] or {}
  settings(node, kind.parameters)
  settings(node, kind.option_list)
  for _, modifier in ipairs(node.modifiers) do
    settings(modifier, kinds.modifiers[modifier.kind])
  end
  for _, transition in ipairs(node.transitions or {}) do
    operand(transition.test, {})
  end
  for _, key in ipairs(node.reads or {}) do
    read(key)
  end
  for _, key in ipairs(node.writes or {}) do
    write(key)
  end
end

-- Case, underscores and doubled letters count for nothing.
local function plain(key)
  return (key:lower():gsub("_", ""):gsub("(%a)%1", "%1"))
end

-- The word, and the word without each letter in turn. Two words a slip apart share one of these,
-- so no key is compared with all the others.
local function shortenings(word)
  local list = { word }
  for at = 1, #word <= LONGEST_KEY and #word or 0 do
    list[#list + 1] = word:sub(1, at - 1) .. word:sub(at + 1)
  end
  return list
end

-- What sets apart the members of a family, such as slot1 and slot2, or pos_x and pos_y.
local function stem(key)
  return (key:gsub("%d+", "0"):gsub("%f[%a]%a%f[%A]", "x"))
end

local function is_slip(key, known)
  local on_purpose = key == known .. "s" or #key + #known <= 4
  return not on_purpose and suggest.distance(plain(key), plain(known)) <= 1
end

local function index_of(known)
  local index, stems = {}, {}
  for _, key in ipairs(suggest.names(known)) do
    -- One member speaks for a family, which may have thousands.
    for _, word in ipairs(stems[stem(key)] and { plain(key) } or shortenings(plain(key))) do
      index[word] = index[word] or {}
      table.insert(index[word], key)
    end
    stems[stem(key)] = true
  end
  return index, stems
end

local function meant(key, index)
  for _, word in ipairs(shortenings(plain(key))) do
    for _, known in ipairs(index[word] or {}) do
      if is_slip(key, known) then
        return known
      end
    end
  end
  return false
end

---@param tree tickwood.Linted
return function(tree)
  local known, reads, scopes = {}, {}, {}
  for key in pairs(tree.given) do
    known[key] = true
  end
  -- A key's name outside the Scopes around the node.
  local function outermost(number, key)
    local scope = scopes[number]
    while scope do
      key, scope = tree.nodes[scope].mapping[key] or key, scopes[scope]
    end
    return key
  end

  for number, node in ipairs(tree.nodes) do
    local parent = tree.parents[number]
    scopes[number] = parent > 0 and tree.nodes[parent].mapping and parent or scopes[parent]
    local function read(key)
      reads[#reads + 1] = { number = number, key = outermost(number, key) }
    end
    local function write(key)
      known[outermost(number, key)] = true
    end
    each_key(node, read, write)
    for key in pairs(node.keys or {}) do
      write(key)
    end
  end

  local index, families = index_of(known)
  local guesses = {}
  for _, read in ipairs(reads) do
    if not known[read.key] and guesses[read.key] == nil then
      guesses[read.key] = not families[stem(read.key)] and meant(read.key, index)
    end
    if guesses[read.key] then
      local form = 'it reads `%s`, which nothing is known to write; did you mean "%s"?'
      tree.warn(read.number, "misspelt_key", form, read.key, guesses[read.key])
    end
  end
end
