-- On LuaJIT, `bb.key` goes through the FFI, so that the code around it stays compiled. Whatever is
-- not plain goes on to the C metamethods by a tail call, which leaves errors at the user's line.
local core = require("tickwood.core")

-- As in binding/quick_board.c.
local NIL, FALSE, TRUE, IN_C, LONGEST_STRING = 1, 2, 3, 4, 64
local FIRST_PLACE, LAST_PLACE = 2, 8

-- A game that makes keys up as it goes must not fill the memory with them.
local MOST_KEYS = 4096

-- Not a loop, which would keep the user's own from being compiled.
local function find_place(anchors, held, place)
  if rawequal(anchors[place], held) then
    return place
  end
  return place < LAST_PLACE and find_place(anchors, held, place + 1)
end

---@param ffi table
return function(ffi)
  local kit, methods, type = core.board_kit(), core.Blackboard, type
  local index, assign, objects = kit.metatable.__index, kit.metatable.__newindex, kit.objects
  local function bind(name, result, more)
    local signature = "%s (*)(const void *, const char *, uint32_t, uint32_t%s)"
    return ffi.cast(signature:format(result, more), kit[name])
  end
  local read_number, read_other =
    bind("read_number", "double", ""), bind("read_other", "double", ", char *")
  local write_number = bind("write_number", "bool", ", double")
  local write_other = bind("write_other", "bool", ", const char *, uint32_t")
  local swap_table = bind("swap_table", "double", ", double")
  local count_places = ffi.cast("void (*)(void *, int32_t)", kit.count_places)
  local text, to_string = ffi.new("char[?]", LONGEST_STRING), ffi.string
  local hashes, count = {}, 0

  -- Every method begins with a capital.
  local function learn(key)
    if type(key) ~= "string" or #key > LONGEST_STRING or key:find("^[A-Z]") then
      return
    elseif count == MOST_KEYS then
      hashes, count = {}, 0
    end
    hashes[key], count = kit.hash(key), count + 1
  end

  -- Only the C API can tell these, so they are kept for tables that are stored more than once.
  local addresses = setmetatable({}, { __mode = "k" })
  local anchors_of = setmetatable({}, { __mode = "kv" })

  -- `value` is a table or nil.
  local function swap(board, key, hash, value, address, anchors)
    local displaced = swap_table(board, key, #key, hash, address)
    if displaced < 0 or displaced == address then
      return displaced >= 0
    end
    local place = find_place(anchors, displaced > 0 and objects[displaced], FIRST_PLACE)
    if not place then
      kit.settle_holds(board, displaced, value)
      return true
    end
    anchors[place] = value or false
    if displaced == 0 or not value then
      count_places(board, value and 1 or -1)
    end
    return true
  end

  local function write_table(board, key, hash, value)
    local address, anchors = addresses[value], anchors_of[board]
    if address and anchors then
      return swap(board, key, hash, value, address, anchors)
    end
    local written
    written, address, anchors = kit.store_table(board, key, value)
    if address then
      addresses[value], anchors_of[board] = address, anchors
    end
    return written
  end

  function kit.metatable.__index(board, key)
    local hash = hashes[key]
    if not hash then
      if methods[key] then
        return methods[key]
      end
      learn(key)
      return index(board, key)
    end
    local number = read_number(board, key, #key, hash)
    if number == number then
      return number
    end
    local other = read_other(board, key, #key, hash, text)
    if other > IN_C then
      return objects[other]
    elseif other <= 0 then
      return to_string(text, -other)
    elseif other == IN_C then
      return index(board, key)
    elseif other ~= NIL then
      return other == TRUE
    end
    return nil
  end

  function kit.metatable.__newindex(board, key, value)
    local hash, kind, written = hashes[key], type(value), false
    if not hash then
      learn(key)
    elseif kind == "number" then
      written = write_number(board, key, #key, hash, value)
    elseif kind == "string" then
      written = #value <= LONGEST_STRING and write_other(board, key, #key, hash, value, #value)
    elseif kind == "table" then
      written = write_table(board, key, hash, value)
    elseif kind == "nil" and anchors_of[board] then
      written = swap(board, key, hash, nil, 0, anchors_of[board])
    elseif kind == "boolean" or kind == "nil" then
      written =
        write_other(board, key, #key, hash, nil, value and TRUE or value == nil and NIL or FALSE)
    end
    if not written then
      return assign(board, key, value)
    end
  end
end
