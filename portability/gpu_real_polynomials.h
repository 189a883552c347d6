/* Written by fit_polynomials.py. gpu_real.h includes this once for each precision. */

/* A GPU spends two instructions on a double that is written in the code, and at most one on one in constant
 * memory. */
#if GPU_DEVICE_CODE && GPU_REAL_BITS == 64
#define GPU_TERMS static GPU_CONSTANT __attribute__((used)) GPU_REAL
#else
#define GPU_TERMS const GPU_REAL
#endif

GPU_FUNCTION GPU_REAL GPU_REAL_NAME(evaluate_polynomial)(const GPU_REAL *terms, int count, GPU_REAL x) {
    /* A CPU would wait on one long chain, so it takes the even and the odd terms side by side. */
    const int chains = !GPU_DEVICE_CODE && GPU_REAL_BITS == 64 && count > 8 ? 2 : 1;
    const GPU_REAL power = chains == 2 ? x * x : x;
    GPU_REAL first = terms[0], second = terms[1];
    GPU_UNROLL_FOR_SIMD
    for (int k = chains; k < count; k++) {
        if (k % chains == 0)
            first = first * power + terms[k];
        else
            second = second * power + terms[k];
    }
    return chains == 1 ? first : count % 2 ? second * x + first : first * x + second;
}

/* (exp(x) - 1) / x, on [-0.3467, 0.3467].
 * Within 5e-08 in single and 1e-16 in double. */
GPU_FUNCTION GPU_REAL GPU_REAL_NAME(exp_polynomial)(GPU_REAL x) {
#if GPU_REAL_BITS == 32
    GPU_TERMS terms[] = {0.001393367373F, 0.008369174671F, 0.04166646471F,
                         0.1666650502F,   0.5000000013F,   1.000000011F};
#else
    GPU_TERMS terms[] = {2.51052451539013699e-8,
                         2.76264076709054724e-7,
                         2.75572553325544091e-6,
                         0.0000248015042258110661,
                         0.000198412698748739751,
                         0.0013888888932584155,
                         0.00833333333332611986,
                         0.0416666666665728692,
                         0.16666666666666671,
                         0.500000000000000564,
                         1.0};
#endif
    return GPU_REAL_NAME(evaluate_polynomial)(terms, sizeof terms / sizeof *terms, x);
}

/* 2 atanh(s) / s at x = s^2, on [0, 0.02944].
 * Within 3e-08 in single and 2e-15 in double. */
GPU_FUNCTION GPU_REAL GPU_REAL_NAME(log_polynomial)(GPU_REAL x) {
#if GPU_REAL_BITS == 32
    GPU_TERMS terms[] = {0.299245211F, 0.3997484572F, 0.6666681538F, 1.999999999F};
#else
    GPU_TERMS terms[] = {0.168378033811592336, 0.181219228282015135, 0.22223434896606796,
                         0.285714160163160869, 0.4000000006177097,   0.666666666665528533,
                         2.00000000000000034};
#endif
    return GPU_REAL_NAME(evaluate_polynomial)(terms, sizeof terms / sizeof *terms, x);
}

/* log(1 + x) / x, on [-0.293, 0.4143].
 * Within 5e-08 in single and 5e-08 in double. */
GPU_FUNCTION GPU_REAL GPU_REAL_NAME(log1p_polynomial)(GPU_REAL x) {
#if GPU_REAL_BITS == 32
    GPU_TERMS terms[] = {0.08535048738F, -0.1427134221F, 0.1497776182F,  -0.1657775284F, 0.199558754F,
                         -0.2500135967F, 0.3333419502F,  -0.4999999633F, 0.9999999741F};
#else
    GPU_TERMS terms[] = {0.0853504873813031403, -0.142713422098679193, 0.149777618175253298,
                         -0.165777528411273294, 0.199558753998453975,  -0.250013596719667176,
                         0.333341950207520629,  -0.499999963265634876, 0.999999974062367486};
#endif
    return GPU_REAL_NAME(evaluate_polynomial)(terms, sizeof terms / sizeof *terms, x);
}

/* sin(t) / t at x = t^2, on [0, 2.4675].
 * Within 3e-08 in single and 2e-15 in double. */
GPU_FUNCTION GPU_REAL GPU_REAL_NAME(sin_polynomial)(GPU_REAL x) {
#if GPU_REAL_BITS == 32
    GPU_TERMS terms[] = {2.605101752e-6F, -0.0001980901487F, 0.008333050137F, -0.1666665795F, 0.9999999957F};
#else
    GPU_TERMS terms[] = {-7.37437675680004601e-13, 1.60481674562156674e-10,  -2.50518819197139628e-8,
                         2.75573166086572328e-6,   -0.000198412698248586254, 0.00833333333328274339,
                         -0.166666666666660724,    0.999999999999999885};
#endif
    return GPU_REAL_NAME(evaluate_polynomial)(terms, sizeof terms / sizeof *terms, x);
}

/* cos(t) at x = t^2, on [0, 2.4675].
 * Within 6e-08 in single and 2e-15 in double. */
GPU_FUNCTION GPU_REAL GPU_REAL_NAME(cos_polynomial)(GPU_REAL x) {
#if GPU_REAL_BITS == 32
    GPU_TERMS terms[] = {2.315235255e-5F, -0.001385362677F, 0.04166357279F, -0.4999990476F, 0.999999953F};
#else
    GPU_TERMS terms[] = {-1.1007938376821911e-11,  2.08583165634808979e-9,  -2.7556935385868201e-7,
                         0.0000248015828696678543, -0.00138888888610816456, 0.0416666666658095253,
                         -0.499999999999899318,    0.999999999999998059};
#endif
    return GPU_REAL_NAME(evaluate_polynomial)(terms, sizeof terms / sizeof *terms, x);
}

/* sqrt(2) sin(pi t) / t at x = t^2, on [0, 0.0625].
 * Within 3e-08 in single and 3e-14 in double. */
GPU_FUNCTION GPU_REAL GPU_REAL_NAME(near_sin_polynomial)(GPU_REAL x) {
#if GPU_REAL_BITS == 32
    GPU_TERMS terms[] = {-0.8330779946F, 3.605915022F, -7.308242487F, 4.442882924F};
#else
    GPU_TERMS terms[] = {-0.0103003948706325367, 0.116163196123199951, -0.847487745345994533,
                         3.60647656737871654,    -7.30824949997352198, 4.44288293815834722};
#endif
    return GPU_REAL_NAME(evaluate_polynomial)(terms, sizeof terms / sizeof *terms, x);
}

/* sqrt(2) cos(pi t) at x = t^2, on [0, 0.0625].
 * Within 3e-08 in single and 9e-14 in double. */
GPU_FUNCTION GPU_REAL GPU_REAL_NAME(near_cos_polynomial)(GPU_REAL x) {
#if GPU_REAL_BITS == 32
    GPU_TERMS terms[] = {0.3271483051F, -1.888037965F, 5.739878851F, -6.978864146F, 1.414213562F};
#else
    GPU_TERMS terms[] = {-0.0359880390847046408, 0.332772094570162588, -1.88834556204233467,
                         5.73988571803627999,    -6.9788641995483099,  1.41421356237301643};
#endif
    return GPU_REAL_NAME(evaluate_polynomial)(terms, sizeof terms / sizeof *terms, x);
}

/* N(-a) exp(a^2 / 2) (a + 4) at x = (a - 4) / (a + 4), on [-1, 0.82].
 * Within 3e-08 in single and 2e-15 in double. */
GPU_FUNCTION GPU_REAL GPU_REAL_NAME(mills_polynomial)(GPU_REAL x) {
#if GPU_REAL_BITS == 32
    GPU_TERMS terms[] = {-2.37700863e-5F,  -0.0001777599392F, 0.0001719355276F, 0.001597198874F,
                         -0.003503257659F, -0.007530392737F,  0.06040243566F,   -0.1865230823F,
                         0.3871368924F,    -0.6078965965F,    0.7552851374F};
#else
    GPU_TERMS terms[] = {7.78315667869934106e-9,   1.33827868166309331e-8,  -6.16899226918448339e-8,
                         -1.49902189618186052e-7,  2.45060449485221752e-7,  1.01360020301649459e-6,
                         -6.10949333403847437e-7,  -5.91415708781094332e-6, 7.08176290430565347e-7,
                         0.0000351420544085750776, -1.90576601397545824e-6, -0.000231094245868756704,
                         0.000133343850590518878,  0.00163081835223397178,  -0.00347969231674969489,
                         -0.00754018895808045421,  0.0603965748880432343,   -0.186521857959975452,
                         0.387137400742280061,     -0.607896641971888744,   0.755285130415751244};
#endif
    return GPU_REAL_NAME(evaluate_polynomial)(terms, sizeof terms / sizeof *terms, x);
}

/* sqrt(2) erfinv(y) / y at x = 30 / (10 - log(1 - y^2)) - 2, on [-1.048, 1].
 * Within 1e-07 in single and 1e-12 in double. */
GPU_FUNCTION GPU_REAL GPU_REAL_NAME(quantile_polynomial)(GPU_REAL x) {
#if GPU_REAL_BITS == 32
    GPU_TERMS terms[] = {-0.0008315564333F, -0.0003543032328F, 0.006121794443F, 0.0003999044009F,
                         -0.01785932431F,   -0.005105745984F,  0.04584256029F,  0.00314036009F,
                         -0.05379098285F,   -0.09038166172F,   0.2027489313F,   -0.06668445014F,
                         0.5554268397F,     -2.266657641F,     2.941299404F};
#else
    GPU_TERMS terms[] = {2.63291990831022042e-6,  -0.0000142671859396190898, -0.0000328059719779073965,
                         0.000111630973500456069, 0.000185895715255328066,   -0.000422065188298332305,
                         -0.00065977547840815349, 0.000995145350479135458,   0.00184952826789893155,
                         -0.00169996647291493343, -0.00445123833686848994,   0.00189655304139814758,
                         0.0105445358325517017,   -0.00180255661311973318,   -0.0211120558629917371,
                         -0.00366025191266781657, 0.0472418722785103099,     0.00256122861933867269,
                         -0.054122630459453642,   -0.0902545136224140683,    0.202787052209057056,
                         -0.066697204957233686,   0.55542524321870662,       -2.26665726266479478,
                         2.94129941361545622};
#endif
    return GPU_REAL_NAME(evaluate_polynomial)(terms, sizeof terms / sizeof *terms, x);
}

/* -log N(-z) at x = (z + 0.45) / 7, on [0, 1].
 * Within 2e-06 in single and 1e-12 in double. */
GPU_FUNCTION GPU_REAL GPU_REAL_NAME(exponential_polynomial)(GPU_REAL x) {
#if GPU_REAL_BITS == 32
    GPU_TERMS terms[] = {2.35828184F,  -13.37076109F, 32.51052975F,  -43.33152002F,
                         31.89134821F, -7.253466838F, -11.03682095F, 15.45953574F,
                         12.90286131F, 3.74670077F,   0.3950507618F};
#else
    GPU_TERMS terms[] = {
        14.0329641670658252, -169.879941669289335, 965.906570182633002,  -3426.94702820287641,
        8498.39276181986032, -15628.0076342377736, 22041.2890496758843,  -24277.7436089946902,
        20995.3077484850545, -14111.8067702455279, 7095.01436904289841,  -2367.72387723714778,
        261.955289863291099, 203.760289295489457,  -97.371728629001159,  -22.9440150698062515,
        41.8818100563970981, -13.7907414386661297, -9.34498611491709511, 15.2319363550570354,
        12.9179094409931688, 3.74631974161665997,  0.395052340068925577};
#endif
    return GPU_REAL_NAME(evaluate_polynomial)(terms, sizeof terms / sizeof *terms, x);
}

#undef GPU_TERMS
