-- Turns tables and entities into lists of booleans, numbers and strings for a save, and back.
-- Neither way recurses, so data may nest to any depth. docs/saves.md has the format.
local flatten = {}

-- In a list, `false` is followed by one of these. A higher one stands for something met before.
local FALSE, TABLE, CODED = 0, 1, 2
-- Past this, a codec is taken to be making up new entities without end.
local MOST_NESTED_ENTITIES = 10000
local LONGEST_TRAIL = 8

---@class tickwood.Codec
---@field encode? fun(value: any): any gives plain data for a value that is not plain data
---@field decode? fun(data: any): any gives the value back

local RANKS = { boolean = 1, number = 2, string = 3 }

local function key_before(a, b)
  local rank, other = RANKS[type(a)], RANKS[type(b)]
  if rank ~= other then
    return rank < other
  elseif rank == RANKS.boolean then
    return b and not a
  end
  return a < b
end

-- A table's list, then its other keys and values in turn. Sorting makes equal tables equal bytes.
local function contents(plain)
  local items, keys, others = {}, {}, {}
  while type(plain[#items + 1]) ~= "nil" do
    items[#items + 1] = plain[#items + 1]
  end
  local length = #items
  for key in next, plain do
    if not RANKS[type(key)] then
      others[#others + 1] = key
    elseif type(key) ~= "number" or key < 1 or key > length or key % 1 ~= 0 then
      keys[#keys + 1] = key
    end
  end
  table.sort(keys, key_before)
  local count = length
  for _, list in ipairs({ keys, others }) do
    for _, key in ipairs(list) do
      items[count + 1], items[count + 2] = key, plain[key]
      count = count + 2
    end
  end
  return items, length
end

local function step_of(frame)
  local at, length = frame.at, frame.length
  if not length then
    return "(encoded)"
  elseif at > length and (at - length) % 2 == 1 then
    return "(a key)"
  end
  local key = at <= length and at or frame.items[at - 1]
  if type(key) == "string" then
    return key:find("^[%a_][%w_]*$") and "." .. key:sub(1, 40) or ("[%q]"):format(key:sub(1, 40))
  end
  return ("[%s]"):format(RANKS[type(key)] and tostring(key) or type(key))
end

-- Raises, with the way from the saved value to the one at fault.
local function refuse(frames, problem)
  local trail = {}
  for depth = math.max(1, #frames - LONGEST_TRAIL + 1), #frames do
    trail[#trail + 1] = step_of(frames[depth])
  end
  local cut = #frames > LONGEST_TRAIL and "..." or ""
  error(trail[1] and ("at %s%s, %s"):format(cut, table.concat(trail), problem) or problem, 0)
end

local function encoded(codec, value, frames)
  local kind = type(value) == "table" and "a table with a metatable" or "a " .. type(value)
  if type(value) == "nil" then
    refuse(frames, "it is an object that Lua does not know; save it from C")
  elseif not (codec and codec.encode) then
    refuse(frames, kind .. " is not plain data; pass a codec, {encode = ..., decode = ...}")
  end
  local ok, data = pcall(codec.encode, value)
  if not ok then
    refuse(frames, "the codec's encode raised an error: " .. tostring(data))
  elseif type(data) == "nil" then
    refuse(frames, ("the codec's encode returned nil for %s; return plain data"):format(kind))
  end
  return data
end

---Makes the function that flattens each value of one save. What they share is written once.
---@param codec? tickwood.Codec
---@return fun(value: any): table
function flatten.encoder(codec)
  local numbers, count = {}, 0
  local unfinished, nesting = {}, 0

  -- Appends the beginning of a value. What it holds is left in a new frame.
  local function begin(value, parts, frames)
    local size = #parts
    if rawequal(value, false) then
      parts[size + 1], parts[size + 2] = false, FALSE
    elseif RANKS[type(value)] then
      parts[size + 1] = value
    elseif unfinished[value] or nesting > MOST_NESTED_ENTITIES then
      refuse(frames, "what the codec's encode returned holds the value itself; return an id for it")
    elseif numbers[value] then
      parts[size + 1], parts[size + 2] = false, CODED + numbers[value]
    else
      if type(value) == "table" and getmetatable(value) == nil then
        local items, length = contents(value)
        parts[size + 1], parts[size + 2] = false, TABLE
        parts[size + 3], parts[size + 4] = length, math.floor((#items - length) / 2)
        frames[#frames + 1] = { items = items, at = 0, length = length }
      else
        local data = encoded(codec, value, frames)
        parts[size + 1], parts[size + 2] = false, CODED
        frames[#frames + 1] = { items = { data }, at = 0, entity = value }
        unfinished[value], nesting = true, nesting + 1
      end
      count = count + 1
      numbers[value] = count
    end
  end

  return function(value)
    local parts, frames = {}, {}
    begin(value, parts, frames)
    while frames[1] do
      local frame = frames[#frames]
      frame.at = frame.at + 1
      if frame.at <= #frame.items then
        begin(frame.items[frame.at], parts, frames)
      else
        frames[#frames] = nil
        if not frame.length then
          unfinished[frame.entity], nesting = nil, nesting - 1
        end
      end
    end
    return parts
  end
end

local function check(condition)
  if not condition then
    error("the save is damaged, or a codec in C encoded its values", 0)
  end
end

local function is_count(number, most)
  return type(number) == "number" and number >= 0 and number <= most and number % 1 == 0
end

local function decoded(codec, data)
  if not (codec and codec.decode) then
    error("a codec encoded it; pass that codec, {encode = ..., decode = ...}", 0)
  end
  local ok, value = pcall(codec.decode, data)
  if not ok then
    error("the codec's decode raised an error: " .. tostring(value), 0)
  elseif type(value) == "nil" then
    local shown = RANKS[type(data)] and tostring(data) or "a table"
    error(
      ("the codec's decode returned nil for %s; for what is gone, return false"):format(shown),
      0
    )
  end
  return value
end

-- Gives a table its next list item, key or value. Returns whether it is now complete.
local function fill(frame, item)
  local at = frame.at + 1
  if at <= frame.length then
    frame.table[at] = item
  elseif (at - frame.length) % 2 == 1 then
    check(rawequal(item, item))
    frame.key = item
  else
    frame.table[frame.key] = item
  end
  frame.at = at
  return at == frame.size
end

---Makes the function that rebuilds each value of one save, in the order they were flattened.
---@param codec? tickwood.Codec
---@return fun(parts: table, size: integer): any
function flatten.decoder(codec)
  local known, count = {}, 0

  -- Returns where the next value begins, and this one if it is complete. If not, it has a frame.
  local function begin(parts, at, size, frames)
    local part, sort = parts[at], parts[at + 1]
    check(part ~= nil)
    if part then
      return at + 1, part
    elseif sort == FALSE then
      return at + 2, false
    elseif sort == CODED then
      count = count + 1
      frames[#frames + 1] = { number = count }
      return at + 2
    elseif sort ~= TABLE then
      check(is_count(sort, CODED + count) and type(known[sort - CODED]) ~= "nil")
      return at + 2, known[sort - CODED]
    end
    local length, others = parts[at + 2], parts[at + 3]
    check(is_count(length, size) and is_count(others, size))
    count = count + 1
    known[count] = {}
    if length + others == 0 then
      return at + 4, known[count]
    end
    frames[#frames + 1] =
      { table = known[count], at = 0, length = length, size = length + 2 * others }
    return at + 4
  end

  return function(parts, size)
    local frames, at = {}, 1
    local value
    repeat
      at, value = begin(parts, at, size, frames)
      while type(value) ~= "nil" and frames[1] do
        local frame = frames[#frames]
        if frame.number then
          value = decoded(codec, value)
          known[frame.number] = value
        else
          value = fill(frame, value) and frame.table or nil
        end
        if type(value) ~= "nil" then
          frames[#frames] = nil
        end
      end
    until type(value) ~= "nil"
    check(at == size + 1)
    return value
  end
end

return flatten
