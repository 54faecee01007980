-- Reads a subcommand's options, and writes its help.
local exit = require("tickwood.cli.exit")
local suggest = require("tickwood.base.suggest")

local options = {}

-- LuaJIT would also read "inf" and "nan".
local function finite(text)
  local number = tonumber(text)
  return number and math.abs(number) < math.huge and number or nil
end

local function whole(text)
  return text:find("^%-?%d+$") and #text <= 15 and tonumber(text) or nil
end

local function literal(text)
  if text == "true" or text == "false" then
    return text == "true"
  end
  return finite(text) or select(2, text:match("^(['\"])(.*)%1$")) or text
end

-- Each gives the value, or nil; and what would have been right.
local converters = {}

function converters.integer(text)
  return whole(text), "a whole number"
end

function converters.count(text)
  return text:find("^%d") and whole(text) or nil, "a whole number from 0 up"
end

function converters.port(text)
  local port = converters.count(text)
  return port and port <= 65535 and port or nil, "a whole number from 0 to 65535"
end

function converters.seconds(text)
  local top, bottom = text:match("^(.*)/(.*)$")
  top, bottom = finite(top or text), finite(bottom or "1")
  local valid = top and bottom and top >= 0 and bottom > 0 and top / bottom < math.huge
  return valid and top / bottom or nil, "seconds from 0 up, such as 0.1 or 1/60"
end

function converters.assignment(text)
  local key, value = text:match("^%s*([^=]-)%s*=%s*(.*)$")
  return key and key ~= "" and { key = key, value = literal(value) } or nil,
    "KEY=VALUE, such as hp=20"
end

function converters.event(text)
  local tick, name, rest = text:match("^0*([1-9]%d*):([^=]+)(.*)$")
  local event = tick and { tick = tonumber(tick), name = name }
  if event and rest ~= "" then
    event.payload = literal(rest:sub(2))
  end
  return event, "TICK:EVENT or TICK:EVENT=VALUE, such as 3:noise, with ticks counted from 1"
end

local function convert(flag, text)
  local value, wanted = text, nil
  if flag.choices then
    value, wanted = nil, "one of " .. table.concat(flag.choices, ", ")
    for _, choice in ipairs(flag.choices) do
      value = choice == text and text or value
    end
  elseif flag.type then
    value, wanted = converters[flag.type](text)
  end
  return value or exit.usage('--%s must be %s, not "%s"', flag.name, wanted, text)
end

local function value_name(flag)
  return flag.value or flag.choices and table.concat(flag.choices, "|")
end

local function flags_by_spelling(command)
  local flags = {}
  for _, group in ipairs(command.flags) do
    for _, flag in ipairs(group) do
      flags["--" .. flag.name], flags[flag.short and "-" .. flag.short or "--" .. flag.name] =
        flag, flag
    end
  end
  return flags
end

local function store(settings, flag, text)
  if not value_name(flag) then
    settings[flag.name] = text == nil or exit.usage("--%s takes no value", flag.name)
  elseif text == nil then
    exit.usage("--%s needs a value: --%s %s", flag.name, flag.name, value_name(flag))
  elseif flag.repeats then
    settings[flag.name] = settings[flag.name] or {}
    table.insert(settings[flag.name], convert(flag, text))
  elseif settings[flag.name] then
    exit.usage("--%s is given twice; keep one", flag.name)
  else
    settings[flag.name] = convert(flag, text)
  end
end

---@param command tickwood.Command
---@param words string[] The first is the command's name.
---@return table<string, any> settings
---@return string[] operands
function options.parse(command, words)
  local flags, settings, operands = flags_by_spelling(command), {}, {}
  local index, ended = 2, false
  while words[index] do
    local word = words[index]
    if ended or not word:find("^%-.") then
      operands[#operands + 1] = word
    elseif word == "--" then
      ended = true
    else
      local spelling, text = word:match("^[^=]*"), word:match("=(.*)")
      local flag = flags[spelling]
      if not flag then
        exit.usage("%s has no option %s%s", command.name, spelling, suggest.hint(spelling, flags))
      elseif value_name(flag) and not text then
        index = index + 1
        text = words[index]
      end
      store(settings, flag, text)
    end
    index = index + 1
  end
  if not settings.help and (#operands < command.least or #operands > command.most) then
    local extra = operands[command.most + 1]
    local fault = extra and ('did not expect "%s"'):format(extra) or "a FILE is missing"
    exit.usage("%s; write: tickwood %s %s", fault, command.name, command.operands)
  end
  return settings, operands
end

---Indented rows of a term and its meaning.
---@param rows string[][]
---@return string
function options.columns(rows)
  local width, lines = 0, {}
  for _, row in ipairs(rows) do
    width = math.max(width, #row[1])
  end
  for index, row in ipairs(rows) do
    lines[index] = "  " .. row[1] .. (" "):rep(width - #row[1] + 2) .. row[2]
  end
  return table.concat(lines, "\n")
end

---@param command tickwood.Command
---@return string
function options.help(command)
  local rows = {}
  for _, group in ipairs(command.flags) do
    for _, flag in ipairs(group) do
      local short, value = flag.short and "-" .. flag.short .. ", ", value_name(flag)
      local term = (short or "") .. "--" .. flag.name .. (value and " " .. value or "")
      rows[#rows + 1] = { term, flag.help }
    end
  end
  local form = "Usage: tickwood %s [OPTIONS] %s\n%s\n\n%s"
  return form:format(command.name, command.operands, command.summary, options.columns(rows))
end

return options
