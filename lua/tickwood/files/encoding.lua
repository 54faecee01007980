-- Turns the bytes of a file into UTF-8 text.
local character_end = require("tickwood.base.printable").character_end

local encoding = {}

local floor, char = math.floor, string.char

local function utf8_of(code)
  if code < 0x80 then
    return char(code)
  end
  local tail, room = "", 0x40
  while code >= room do
    tail, code, room = char(0x80 + code % 0x40) .. tail, floor(code / 0x40), floor(room / 2)
  end
  return char(0x100 - 2 * room + code) .. tail
end

---Decodes UTF-16 or UTF-32, whose units are `width` bytes. Returns nil if they are damaged.
local function from_wide(bytes, width, big_endian)
  local damaged, high = #bytes % width ~= 0, nil
  local text = bytes:gsub(("."):rep(width), function(unit)
    local code = 0
    for index = 1, width do
      code = code * 256 + unit:byte(big_endian and index or -index)
    end
    local is_low = code >= 0xDC00 and code <= 0xDFFF
    if is_low ~= (high ~= nil) or code > 0x10FFFF then
      damaged = true
      return ""
    elseif is_low then
      code, high = 0x10000 + (high - 0xD800) * 0x400 + code - 0xDC00, nil
    elseif code >= 0xD800 and code <= 0xDBFF then
      high = code
      return ""
    end
    return utf8_of(code)
  end)
  return not (damaged or high) and text or nil
end

-- Without a byte-order mark, the zeros around the first character, which is ASCII, tell.
local WIDE = {
  { "^\255\254%z%z", 4, false },
  { "^%z%z\254\255", 4, true },
  { "^\255\254", 2, false },
  { "^\254\255", 2, true },
  { "^%Z%z%z%z", 4, false },
  { "^%z%z%z%Z", 4, true },
  { "^%Z%z", 2, false },
  { "^%z%Z", 2, true },
}

-- What Windows-1252 has from 0x80 to 0x9F. Files that say Latin-1 mean this too.
-- stylua: ignore
local WINDOWS = {
  0x20AC, 0x81, 0x201A, 0x192, 0x201E, 0x2026, 0x2020, 0x2021, 0x2C6, 0x2030, 0x160, 0x2039, 0x152,
  0x8D, 0x17D, 0x8F, 0x90, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014, 0x2DC, 0x2122,
  0x161, 0x203A, 0x153, 0x9D, 0x17E, 0x178,
}
local WESTERN = { ["iso-8859-1"] = true, ["latin1"] = true, ["windows-1252"] = true }

---The line of the first byte that is not UTF-8, or nil if all are.
---@param text string
---@return integer?
function encoding.stray_line(text)
  local at = text:find("[\128-\255]")
  while at do
    local last = character_end(text, at)
    if not last then
      return select(2, text:sub(1, at):gsub("\n", "")) + 1
    end
    at = text:find("[\128-\255]", last + 1)
  end
  return nil
end

---@param bytes string
---@return string? text nil if it is damaged UTF-16 or UTF-32
function encoding.decode(bytes)
  ---@type string?
  local text = bytes
  for _, wide in ipairs(WIDE) do
    if bytes:find(wide[1]) then
      text = from_wide(bytes, wide[2], wide[3])
      break
    end
  end
  if not text then
    return nil
  end
  local declared = text:sub(1, 200):match("^%s*<%?xml[^>]-encoding%s*=%s*[\"']([%w-]+)")
  if declared and WESTERN[declared:lower()] and encoding.stray_line(text) then
    text = text:gsub("[\128-\255]", function(byte)
      return utf8_of(WINDOWS[byte:byte() - 0x7F] or byte:byte())
    end)
  end
  return text:sub(1, 3) == "\239\187\191" and text:sub(4) or text
end

return encoding
