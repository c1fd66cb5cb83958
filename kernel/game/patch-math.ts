// Every tick patches Math and puts it back. A loop over the names takes several times as long as these lines do.

export type PatchedMath = ReturnType<typeof readMath>;

export function readMath() {
  return {
    acos: Math.acos,
    acosh: Math.acosh,
    asin: Math.asin,
    asinh: Math.asinh,
    atan: Math.atan,
    atan2: Math.atan2,
    atanh: Math.atanh,
    cbrt: Math.cbrt,
    cos: Math.cos,
    cosh: Math.cosh,
    exp: Math.exp,
    expm1: Math.expm1,
    hypot: Math.hypot,
    log: Math.log,
    log10: Math.log10,
    log1p: Math.log1p,
    log2: Math.log2,
    pow: Math.pow,
    random: Math.random,
    sin: Math.sin,
    sinh: Math.sinh,
    tan: Math.tan,
    tanh: Math.tanh,
  };
}

export function writeMath(functions: PatchedMath): void {
  Math.acos = functions.acos;
  Math.acosh = functions.acosh;
  Math.asin = functions.asin;
  Math.asinh = functions.asinh;
  Math.atan = functions.atan;
  Math.atan2 = functions.atan2;
  Math.atanh = functions.atanh;
  Math.cbrt = functions.cbrt;
  Math.cos = functions.cos;
  Math.cosh = functions.cosh;
  Math.exp = functions.exp;
  Math.expm1 = functions.expm1;
  Math.hypot = functions.hypot;
  Math.log = functions.log;
  Math.log10 = functions.log10;
  Math.log1p = functions.log1p;
  Math.log2 = functions.log2;
  Math.pow = functions.pow;
  Math.random = functions.random;
  Math.sin = functions.sin;
  Math.sinh = functions.sinh;
  Math.tan = functions.tan;
  Math.tanh = functions.tanh;
}
