-- Named tests and their assertions.
local spec = { cases = {} }

local function is_built(module)
  local found, message = pcall(require, "tickwood." .. module)
  return found or not message:find(("module 'tickwood.%s' not found"):format(module), 1, true)
end

-- Counts a test that cannot run here.
function spec.skip(name, reason)
  spec.cases[#spec.cases + 1] = { name = name, skipped = reason }
end

-- Raised by a test, or by a file as it loads, that finds that it cannot run here.
spec.CANNOT_RUN = "cannot run here: "

-- The test is skipped if one of the optional modules in `needs` is not built.
function spec.test(name, body, needs)
  for _, module in ipairs(needs or {}) do
    if not is_built(module) then
      return spec.skip(name, "tickwood." .. module .. " is not built")
    end
  end
  spec.cases[#spec.cases + 1] = { name = name, body = body }
end

-- In place of spec.test, for tests that are skipped unless `condition` holds.
function spec.only_if(condition, reason)
  return condition and spec.test or function(name)
    spec.skip(name, reason)
  end
end

function spec.show(value, depth)
  if type(value) == "string" then
    return ("%q"):format(value)
  elseif type(value) ~= "table" or (depth or 0) > 4 then
    return tostring(value)
  end
  local parts = {}
  for key, item in pairs(value) do
    local prefix = type(key) == "number" and "" or tostring(key) .. " = "
    parts[#parts + 1] = prefix .. spec.show(item, (depth or 0) + 1)
  end
  return "{" .. table.concat(parts, ", ") .. "}"
end

local function alike(a, b)
  if a == b or type(a) ~= "table" or type(b) ~= "table" then
    return a == b
  end
  for key, item in pairs(a) do
    if not alike(item, b[key]) then
      return false
    end
  end
  for key in pairs(b) do
    if a[key] == nil then
      return false
    end
  end
  return true
end

-- Tables are compared by their contents.
function spec.equal(actual, expected, note)
  if not alike(actual, expected) then
    local text = ("expected %s\n     got %s"):format(spec.show(expected), spec.show(actual))
    error((note and note .. ": " or "") .. text, 2)
  end
end

local function expect_parts(text, ...)
  for _, part in ipairs({ ... }) do
    if not text:find(part, 1, true) then
      error(("expected %q in:\n%s"):format(part, text), 3)
    end
  end
end

function spec.contains(text, ...)
  expect_parts(text, ...)
end

-- Returns the message, which must contain each of the plain strings that follow `body`.
function spec.raises(body, ...)
  local ok, message = pcall(body)
  if ok then
    error("expected an error", 2)
  end
  expect_parts(tostring(message), ...)
  return message
end

return spec
