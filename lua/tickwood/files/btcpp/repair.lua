-- BehaviorTree.CPP reads XML with TinyXML-2, which accepts what the standard and Expat do not: a
-- bare < or && in a script, -- in a comment, a declaration after a comment, attributes with no space
-- between them. Real files rely on that, so they are made standard first. Lines keep their numbers.

local ENTITIES = { lt = true, gt = true, amp = true, quot = true, apos = true }

local function escape_ampersand(name, semicolon)
  local is_entity = ENTITIES[name] or name:find("^#%d+$") or name:find("^#x%x+$")
  return not (is_entity and semicolon == ";") and "&amp;" .. name .. semicolon or nil
end

local function escape(text)
  return (text:gsub("&([#%w]*)(;?)", escape_ampersand):gsub("<", "&lt;"))
end

-- What opens a part that holds no elements, and what closes it.
local IGNORED = { { "<!--", "-->" }, { "<?", "?>" }, { "<![CDATA[", "]]>" } }

---@param text string
---@return string
return function(text)
  local parts, copied = {}, 1

  local function replace(first, last, replacement)
    parts[#parts + 1] = text:sub(copied, first - 1)
    parts[#parts + 1] = replacement
    copied = last + 1
  end

  -- Each of these returns the position of its last character, or nil if the text ends first.
  local function pass_ignored(at)
    for _, marks in ipairs(IGNORED) do
      if text:sub(at, at + #marks[1] - 1) == marks[1] then
        local _, last = text:find(marks[2], at + #marks[1], true)
        if last then
          replace(at, last, (text:sub(at, last):gsub("[^\n]", " ")))
        end
        return last
      end
    end
    return at
  end

  local function pass_tag(at)
    while true do
      local first, _, mark = text:find("([>\"'])", at + 1)
      if not first or mark == ">" then
        return first
      end
      at = text:find(mark, first + 1, true)
      if not at then
        return nil
      end
      local value = text:sub(first, at)
      local gap = text:find("^[%a_]", at + 1) and " " or ""
      if gap ~= "" or value:find("[<&]") then
        replace(first, at, escape(value) .. gap)
      end
    end
  end

  local at = text:find("[<&]")
  while at do
    ---@type integer?
    local last = at
    if text:sub(at, at) == "&" then
      -- Text between elements only describes ports.
      replace(at, at, "&amp;")
    else
      last = (text:find("^<[!?]", at) and pass_ignored or pass_tag)(at)
    end
    at = last and text:find("[<&]", last + 1)
  end
  parts[#parts + 1] = text:sub(copied)
  return table.concat(parts)
end
